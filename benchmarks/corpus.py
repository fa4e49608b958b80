"""A corpus, and what predictions on its test set are worth."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Self

from eventx.document import Document
from eventx.effort import edits_per_document
from eventx.formats.reading import read_documents
from eventx.items import Item, Kind, flatten
from eventx.schema import Schema, load_preset
from eventx.scoring import score

SCHEMA = load_preset("cec")
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class Corpus:
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    schema: Schema = field(default_factory=lambda: SCHEMA)

    @classmethod
    def read(cls, folder: Path, preset: str = "cec") -> Self:
        train, dev, test = (read_documents(folder / f"{part}.jsonl") for part in ("train", "dev", "test"))
        return cls(train, dev, test, load_preset(preset))

    def with_each(self, change: Callable[[list[Document]], list[Document]]) -> Self:
        return replace(self, train=change(self.train), dev=change(self.dev), test=change(self.test))

    def f1(self, predicted: list[Document]) -> dict[str, float]:
        return {measure: figures.f1 for measure, figures in score(self.test, predicted, self.schema).items()}

    def edits(self, predicted: list[Document]) -> float:
        gold = [causal_and_temporal(document) for document in self.test]
        return edits_per_document(gold, map(causal_and_temporal, predicted), SCHEMA)

    def calibration_errors(self, predicted: list[Document]) -> dict[Kind, float]:
        """The mean gap between confidence and the share that is right, in points, over ten bins of confidence."""
        gaps: dict[Kind, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for gold, own in zip(self.test, predicted, strict=True):
            right = {fact for _, fact in _facts(gold)}
            for item, fact in _facts(own):
                confidence = item.confidence or 0
                gaps[item.kind][int(confidence * CONFIDENCE_BINS)].append(confidence - (fact in right))
        return {
            kind: 100 * sum(abs(sum(own)) for own in bins.values()) / sum(map(len, bins.values()))
            for kind, bins in gaps.items()
        }


def numbered_copies(originals: Sequence[Document], count: int) -> Iterator[Document]:
    """Over and over, as the peers' benchmark has them. A number ends each text, since EventX would skip repeats."""
    for number, own in enumerate(islice(cycle(originals), count)):
        yield own.model_copy(update={"id": str(number), "text": f"{own.text}{number}"})


def causal_and_temporal(document: Document) -> Document:
    """The peers can draw CEC's one-to-many relations only link by link, so counts of effort leave them out."""
    counted = {relation.id for relation in SCHEMA.relation_types if relation.group}
    return document.model_copy(update={"relations": [own for own in document.relations or [] if own.type in counted]})


def _facts(document: Document) -> Iterator[tuple[Item, object]]:
    items = flatten(document)
    places: dict[str | None, tuple[int, int]] = {own.id: (own.start or 0, own.end or 0) for own in items}
    undirected = SCHEMA.undirected_relations
    for item in items:
        ends = [places[item.source], places[item.target]] if item.is_link else [places[item.id]]
        yield item, (item.kind, item.type, *(sorted(ends) if item.type in undirected else ends))
