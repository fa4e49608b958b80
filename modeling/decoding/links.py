"""From the scores of pairs of spans to arguments and relations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from eventx.items import Item, Kind
from eventx.suggestions import suggested_link
from modeling.decoding.spans import best_and_likely
from modeling.decoding.splitting import split_arguments
from modeling.decoding.thresholds import Thresholds
from modeling.heads.calibration import Calibration
from modeling.heads.links import Reading
from modeling.heads.network import Heads


class Link(NamedTuple):
    """Between two rows of a reading's spans."""

    kind: Kind
    label: str
    source: int
    target: int
    chance: float  # once both spans are given


class Linker:
    """`span_chances` is by id, and leaves out the spans that are certain."""

    def __init__(
        self, heads: Heads, calibration: Calibration, reading: Reading, span_chances: Mapping[str, float]
    ) -> None:
        self.heads, self.calibration, self.reading = heads, calibration, reading
        self._span_chances = span_chances

    def suggest(self, thresholds: Thresholds, *, may_add_events: bool) -> list[Item]:
        links = self.links_above(thresholds)
        arguments: dict[int, list[Link]] = defaultdict(list)
        for link in links:
            if link.kind == "argument":
                arguments[link.source].append(link)
        items = [item for own in arguments.values() for item in self._events_and_arguments(own, may_add_events)]
        return items + [self.item(link) for link in links if link.kind == "relation"]

    def links_above(self, thresholds: Thresholds) -> list[Link]:
        links: list[Link] = []
        for kind, (sources, targets, chances) in self.chances.items():
            names = self.heads.labels.names(kind)
            limits = torch.tensor([thresholds.for_link(kind, name) for name in names])
            pairs, labels = (best_and_likely(chances) & (chances > limits)).nonzero().T
            columns = (column.tolist() for column in (labels, sources[pairs], targets[pairs], chances[pairs, labels]))
            links += (Link(kind, names[label], *rest) for label, *rest in zip(*columns, strict=True))
        return links

    def item(self, link: Link, source: Item | None = None) -> Item:
        """Its confidence is the chance that it is right with both of its ends. `source` overrides the link's own."""
        first, target = (self.reading.spans.items[row][0] for row in (link.source, link.target))
        confidence = round(link.chance * self.chance_of(first) * self.chance_of(target), 3)
        return suggested_link(link.kind, link.label, source or first, target, confidence)

    def chance_of(self, span: Item) -> float:
        return self._span_chances.get(span.id, 1)

    @cached_property
    def chances(self) -> dict[Kind, tuple[Tensor, Tensor, Tensor]]:
        """The sources' rows, the targets' rows, and [pairs, labels]."""
        return {
            kind: (scores.sources, scores.targets, self.calibration.chances(kind, scores.logits))
            for kind, scores in self.heads.score_links(self.reading).items()
        }

    def _events_and_arguments(self, links: list[Link], may_add_events: bool) -> Iterator[Item]:
        """Of one trigger. Arguments that belong apart go to separate events on it."""
        events = list(self.reading.spans.items[links[0].source])
        groups = split_arguments(self.heads.splitter, self.calibration, self.reading, {link.target for link in links})
        for number in range(len(events), len(groups)) if may_add_events else ():
            events.append(events[0].model_copy(update={"id": f"{events[0].id}#{number + 1}"}))
            yield events[-1]
        groups[len(events) - 1 :] = [set().union(*groups[len(events) - 1 :])]
        for event, group in zip(events, groups, strict=False):
            yield from (self.item(link, event) for link in links if link.target in group)
