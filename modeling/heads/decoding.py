"""Turn the heads' scores into items that obey the schema."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from eventx.items import Item, Kind
from modeling.heads.calibration import Calibration
from modeling.heads.examples import Layout, Spans
from modeling.heads.links import LinkScores
from modeling.heads.network import Heads
from modeling.heads.spans import IMPOSSIBLE, SpanScores

MORE_LIKELY_THAN_NOT = 0.5


@dataclass(frozen=True)
class Decoder:
    heads: Heads
    calibration: Calibration
    span_threshold: float
    link_threshold: float

    @torch.no_grad()
    def decode(self, encoder_states: Tensor, layout: Layout, given: Sequence[Item] | None = None) -> list[Item]:
        if not len(encoder_states):
            return list(given or [])
        states = self.heads.read(encoder_states)
        if given is None:
            scored = self.heads.score_spans(states).items()
            given = [span for kind, scores in scored for span in self._spans(kind, scores, layout)]
        spans = Spans.of(given, layout, self.heads.labels)
        links = self.heads.score_links(states, spans, layout).items()
        return [*given, *(link for kind, scores in links for link in self._links(kind, scores, spans))]

    def _spans(self, kind: Kind, scores: SpanScores, layout: Layout) -> Iterator[Item]:
        presence = self.calibration.presence_probabilities(kind, scores.presence)
        first, extra = ((presence > self.span_threshold) & (scores.presence > IMPOSSIBLE)).nonzero().T
        type_chances, types = self.calibration.type_probabilities(kind, scores.types(first, first + extra)).max(1)
        chances, names = presence[first, extra].tolist(), self.heads.labels.names(kind)
        places = [(layout.starts[a], layout.ends[a + n]) for a, n in zip(first.tolist(), extra.tolist(), strict=True)]
        for index in _without_rivals(places, chances):
            start, end = places[index]
            confidence = round(chances[index] * float(type_chances[index]), 3)
            yield Item(
                id=f"{kind[0]}{start}-{end}",
                kind=kind,
                type=names[types[index]],
                start=start,
                end=end,
                confidence=confidence,
            )

    def _links(self, kind: Kind, scores: LinkScores, spans: Spans) -> Iterator[Item]:
        chances = self.calibration.presence_probabilities(kind, scores.logits) * (scores.logits > IMPOSSIBLE)
        is_best = chances == chances.amax(1, keepdim=True)
        chosen = (chances > self.link_threshold) & (is_best | (chances > MORE_LIKELY_THAN_NOT))
        names = self.heads.labels.names(kind)
        for pair, label in chosen.nonzero().tolist():
            source, target = spans.items[scores.sources[pair]].id, spans.items[scores.targets[pair]].id
            yield Item(
                id=f"{source}>{target}:{names[label]}",
                kind=kind,
                type=names[label],
                source=source,
                target=target,
                confidence=round(float(chances[pair, label]), 3),
            )


def _without_rivals(places: list[tuple[int, int]], chances: list[float]) -> list[int]:
    """Overlapping spans are rival readings of one span, so the likeliest stays. Returns indices in text order."""
    taken: set[int] = set()
    kept = []
    for index in sorted(range(len(places)), key=lambda index: -chances[index]):
        characters = range(*places[index])
        if characters and taken.isdisjoint(characters):
            taken.update(characters)
            kept.append(index)
    return sorted(kept, key=places.__getitem__)
