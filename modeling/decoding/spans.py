"""From the scores of all stretches of tokens to the spans that are worth showing."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from eventx.items import Item, Kind
from modeling.heads.calibration import Calibration
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.spans import SpanScores

MORE_LIKELY_THAN_NOT = 0.5


@dataclass(frozen=True)
class Candidate:
    items: list[Item]  # one for each type that it has
    chance: float  # of a span exactly here, whatever its type
    likeliest_types: list[str]


def find_spans(
    kind: Kind, scores: SpanScores, layout: Layout, labels: LabelSpace, calibration: Calibration, threshold: float
) -> Iterator[Candidate]:
    """In the order of the text. A lower threshold gives the same spans, and more."""
    may_be_many, names = kind in labels.many_typed_kinds, labels.names(kind)
    presence = calibration.chances(kind, scores.presence)
    first, extra = (presence > threshold).nonzero().T
    chances = presence[first, extra].tolist()
    places = [(layout.starts[a], layout.ends[a + n]) for a, n in zip(first.tolist(), extra.tolist(), strict=True)]
    kept = without_rivals(places, chances, may_overlap=kind in labels.overlapping_kinds)
    logits = scores.types(first[kept], (first + extra)[kept])
    types = calibration.chances(f"{kind} type", logits, is_yes_or_no=may_be_many)
    for index, row, ranking in zip(kept, types.tolist(), logits.argsort(1, descending=True).tolist(), strict=True):
        start, end = places[index]
        items = [
            Item(
                id=f"{kind[0]}{start}-{end}" + (f":{names[number]}" if may_be_many else ""),
                kind=kind,
                type=names[number],
                start=start,
                end=end,
                confidence=round(chances[index] * row[number], 3),
            )
            for number in ranking
            if number == ranking[0] or row[number] > MORE_LIKELY_THAN_NOT
        ]
        yield Candidate(items, chances[index], [names[number] for number in ranking])


def best_and_likely(chances: Tensor) -> Tensor:
    """In each row, the likeliest column and any other that is more likely than not."""
    return (torch.arange(chances.shape[1]) == chances.argmax(1, keepdim=True)) | (chances > MORE_LIKELY_THAN_NOT)


def without_rivals(places: list[tuple[int, int]], chances: list[float], *, may_overlap: bool) -> list[int]:
    """Overlapping spans are mostly rival readings of one, so the likeliest stays. Returns indices in text order."""
    taken: set[int] = set()
    kept: dict[tuple[int, int], int] = {}
    for index in sorted(range(len(places)), key=lambda index: -chances[index]):
        characters = range(*places[index])
        if characters and (taken.isdisjoint(characters) or (may_overlap and chances[index] > MORE_LIKELY_THAN_NOT)):
            taken.update(characters)
            kept.setdefault(places[index], index)
    return [kept[place] for place in sorted(kept)]
