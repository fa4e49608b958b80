"""`bigru-matt` on the gold's spans, with its paper's measures and ablations."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.runs import f1_of, run
from eventx.document import Document
from eventx.items import flatten
from eventx.sentences import split_sentences
from modeling.published.settings import Attention

BASELINE = 83.8
ABLATION_EPOCHS = 8
ABLATIONS: dict[str, dict[str, object]] = {
    **{f"attention {function}": {"attention": function} for function in get_args(Attention)},
    "no BiGRU": {"gru_width": 0},
    "no extra embeddings": {"feature_width": 0},
}


class Argument(NamedTuple):
    sentence: tuple[str, int]  # the trigger's
    places: tuple[int | None, ...]
    role: str


def measure(corpus: Corpus, kept: Path) -> Iterator[Figure]:
    yield from _figures("bigru-matt", corpus, kept, {})
    for name, settings in ABLATIONS.items():
        label = f"bigru-matt, {ABLATION_EPOCHS} epochs, {name}"
        yield from _figures(label, corpus, kept, {"epochs": ABLATION_EPOCHS, **settings})


def _figures(name: str, corpus: Corpus, kept: Path, settings: dict[str, object]) -> Iterator[Figure]:
    trained = run(corpus, kept, "bigru-matt", **settings)
    right, found = _arguments(corpus.test), _arguments(list(trained.model.predict(corpus.test, given_spans=True)))
    yield Figure(f"{name}: CPU minutes to train", trained.minutes)
    yield Figure(f"{name}: role F1", f1_of(right, found), None if settings else BASELINE)
    yield Figure(f"{name}: identification F1", f1_of({own[:2] for own in right}, {own[:2] for own in found}))
    counts = Counter(argument.sentence for argument in right)
    for part, has_several in {"at most one argument": False, "several arguments": True}.items() if not settings else ():
        parts = ({own for own in side if (counts[own.sentence] > 1) == has_several} for side in (right, found))
        yield Figure(f"{name}: role F1 in sentences with {part}", f1_of(*parts))


def _arguments(documents: Sequence[Document]) -> set[Argument]:
    arguments = set()
    for document in documents:
        items, ends = {own.id: own for own in flatten(document)}, [end for _, end in split_sentences(document.text)]
        for link in items.values():
            if link.kind == "argument" and link.source and link.target:
                event, filler = items[link.source], items[link.target]
                sentence = document.id, bisect_right(ends, event.start or 0)
                arguments.add(Argument(sentence, (event.start, event.end, filler.start, filler.end), link.type))
    return arguments
