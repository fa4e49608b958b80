"""`cnn-bigru-crf` from raw text, with its paper's measure and ablations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.runs import f1_of, run
from eventx.cent import Pair, Place, from_cent, to_cent
from eventx.document import Document
from eventx.items import assemble, flatten
from eventx.messages import no_progress
from eventx.sentences import split_sentences
from modeling.encoding.frozen import FrozenEncoder
from modeling.published.cnn_bigru_crf.passages import split_passages
from modeling.published.settings import CausalSettings

NAME = "cnn-bigru-crf"
BASELINE = 38.8
FROZEN: dict[str, object] = {"encoder_learning_rate": 0, "epochs": 8}
ABLATIONS = {"frozen": FROZEN, "frozen, one layer": FROZEN | {"stacks": 1}, "frozen, no CNN": FROZEN | {"kernels": 0}}


def measure(corpus: Corpus, kept: Path) -> Iterator[Figure]:
    total = sum(len(causal_pairs(document)) for document in corpus.test)
    yield Figure(f"{NAME}: % of causal pairs that CEN-t can express", 100 * sum(map(_expressed, corpus.test)) / total)
    yield Figure(f"{NAME}: the same, within its passages", 100 * _expressed_in_passages(corpus.test) / total)
    yield from _figures(NAME, corpus, kept, {}, BASELINE)
    for name, settings in ABLATIONS.items():
        yield from _figures(f"{NAME}, {name}", corpus, kept, settings)
    sentences = corpus.with_each(lambda part: [*_causal_sentences(part)])
    yield from _figures(f"{NAME}, frozen, causal sentences", sentences, kept / "causal-sentences", FROZEN)


def _figures(
    name: str, corpus: Corpus, kept: Path, settings: dict[str, object], target: float | None = None
) -> Iterator[Figure]:
    trained = run(corpus, kept, NAME, **settings)
    predicted = list(trained.model.predict(corpus.test))
    scores, given = corpus.f1(predicted), corpus.f1(list(trained.model.predict(corpus.test, given_spans=True)))
    yield Figure(f"{name}: CPU minutes to train", trained.minutes)
    yield Figure(f"{name}: causal F1", scores["causal"], target)
    yield Figure(f"{name}: F1 of a cause with all its effects", f1_of(_causes(corpus.test), _causes(predicted)))
    yield Figure(f"{name}: causal F1, given spans", given["causal"])
    yield Figure(f"{name}: trigger F1", scores["trigger"])


def causal_pairs(document: Document) -> set[Pair]:
    places = {own.id: (own.trigger.start, own.trigger.end) for own in document.events or [] if own.trigger}
    return {(places[own.source], places[own.target]) for own in document.relations or [] if own.type == "Causal"}


def _causes(documents: Sequence[Document]) -> set[object]:
    effects: dict[tuple[str, Place], set[Place]] = defaultdict(set)
    for document in documents:
        for cause, effect in causal_pairs(document):
            effects[document.id, cause].add(effect)
    return {(cause, frozenset(own)) for cause, own in effects.items()}


def _expressed(document: Document) -> int:
    triggers = [(own.trigger.start, own.trigger.end) for own in document.events or [] if own.trigger]
    return len(
        causal_pairs(document).intersection(from_cent(to_cent(len(document.text), triggers, causal_pairs(document)))[1])
    )


def _expressed_in_passages(documents: Sequence[Document]) -> int:
    settings, count = CausalSettings(), 0
    for document, encoded in zip(documents, FrozenEncoder(settings).encode_gold(documents, no_progress), strict=True):
        for layout, window, _ in split_passages(document.text, encoded.offsets, [], settings.passage_tokens):
            count += _expressed(_excerpt(document, layout.starts[window.start], layout.ends[window.stop - 1]))
    return count


def _causal_sentences(documents: Sequence[Document]) -> Iterator[Document]:
    return filter(
        causal_pairs, (_excerpt(document, *own) for document in documents for own in split_sentences(document.text))
    )


def _excerpt(document: Document, start: int, end: int) -> Document:
    items = flatten(document)
    spans = {
        own.id: own.model_copy(update={"start": own.start - start, "end": own.end - start})
        for own in items
        if own.start is not None and own.end is not None and start <= own.start and own.end <= end
    }
    links = [own for own in items if own.source in spans and own.target in spans]
    excerpt = Document(id=f"{document.id}@{start}", text=document.text[start:end])
    return assemble(excerpt, [*spans.values(), *links], document.layers)
