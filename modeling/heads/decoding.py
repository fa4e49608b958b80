"""Turn the heads' scores into items that obey the schema."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from eventx.items import Item, Kind
from modeling.heads.calibration import Calibration
from modeling.heads.layout import Entities, Layout, Spans
from modeling.heads.links import LinkScores, Reading
from modeling.heads.network import Heads
from modeling.heads.records import RecordScorer
from modeling.heads.spans import SpanScores
from modeling.heads.splitting import split_arguments

MORE_LIKELY_THAN_NOT = 0.5


@dataclass(frozen=True)
class Link:
    """To a row of a reading's spans."""

    target: int
    label: str
    chance: float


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
        scored = self.heads.score_spans(states).items() if given is None else ()
        items = [*(given or []), *(span for kind, scores in scored for span in self._spans(kind, scores, layout))]
        spans = Spans.of(items, layout, self.heads.labels)
        if not spans.items:
            return items
        reading = self.heads.read_spans(states, spans, layout)
        links = {kind: self._links(kind, scores) for kind, scores in self.heads.score_links(reading).items()}
        items += self._arguments(links.get("argument", {}), reading, may_add_events=given is None)
        for row, own in links.get("relation", {}).items():
            items += (_link_item("relation", spans.items[row][0], link, spans) for link in own)
        if self.heads.record_scorer:
            items += self._records(self.heads.record_scorer, reading)
        return items

    def _spans(self, kind: Kind, scores: SpanScores, layout: Layout) -> Iterator[Item]:
        labels, may_be_many = self.heads.labels, kind in self.heads.labels.many_typed_kinds
        presence = self.calibration.chances(kind, scores.presence)
        first, extra = (presence > self.span_threshold).nonzero().T
        types = self.calibration.chances(f"{kind} type", scores.types(first, first + extra), is_yes_or_no=may_be_many)
        chances, chosen, names = presence[first, extra].tolist(), _best_and_likely(types), labels.names(kind)
        places = [(layout.starts[a], layout.ends[a + n]) for a, n in zip(first.tolist(), extra.tolist(), strict=True)]
        for index in _without_rivals(places, chances, may_overlap=kind in labels.overlapping_kinds):
            start, end = places[index]
            for number in chosen[index].nonzero()[:, 0].tolist():
                yield Item(
                    id=f"{kind[0]}{start}-{end}" + (f":{names[number]}" if may_be_many else ""),
                    kind=kind,
                    type=names[number],
                    start=start,
                    end=end,
                    confidence=round(chances[index] * float(types[index, number]), 3),
                )

    def _links(self, kind: Kind, scores: LinkScores) -> dict[int, list[Link]]:
        """By the row of their source."""
        chances, names = self.calibration.chances(kind, scores.logits), self.heads.labels.names(kind)
        links: dict[int, list[Link]] = defaultdict(list)
        for pair, label in (_best_and_likely(chances) & (chances > self.link_threshold)).nonzero().tolist():
            link = Link(int(scores.targets[pair]), names[label], float(chances[pair, label]))
            links[int(scores.sources[pair])].append(link)
        return links

    def _arguments(self, links: dict[int, list[Link]], reading: Reading, *, may_add_events: bool) -> Iterator[Item]:
        """Arguments that belong apart go to separate events on their trigger."""
        for row, own in links.items():
            events = list(reading.spans.items[row])
            groups = split_arguments(self.heads.splitter, self.calibration, reading, {link.target for link in own})
            for number in range(len(events), len(groups)) if may_add_events else ():
                events.append(events[0].model_copy(update={"id": f"{events[0].id}#{number + 1}"}))
                yield events[-1]
            groups[len(events) - 1 :] = [set().union(*groups[len(events) - 1 :])]
            for event, group in zip(events, groups, strict=False):
                yield from (_link_item("argument", event, link, reading.spans) for link in own if link.target in group)

    def _records(self, scorer: RecordScorer, reading: Reading) -> Iterator[Item]:
        entities = Entities.of(reading.spans, reading.layout)
        if not entities.first_mentions:
            return
        vectors, rows = scorer.read(reading.vectors, entities), reading.spans.rows_by_id()
        keys = self.calibration.chances("key", scorer.score_keys(vectors))
        is_plausible = keys > self.span_threshold
        # A record is only as likely as the mention that is its key.
        keys = keys * is_plausible * torch.tensor([[mention.confidence or 1] for mention in entities.first_mentions])
        records = (is_plausible & ((keys > MORE_LIKELY_THAN_NOT) | (keys == keys.max()))).nonzero()
        event_types, roles = self.heads.labels.names("event"), self.heads.labels.names("argument")
        for record in records:  # one at a time, since each is set against every mention of the document
            key, number = record.tolist()
            cells = self.calibration.chances("cell", scorer.score_cells(vectors, record[None], entities, reading))[0].T
            identity = f"{entities.first_mentions[key].id}@{event_types[number]}"
            event = Item(
                id=identity, kind="event", type=event_types[number], confidence=round(float(keys[key, number]), 3)
            )
            yield event
            is_best = cells == cells.amax(1, keepdim=True)
            for role, entity in (is_best & (cells > self.link_threshold)).nonzero().tolist():
                link = Link(rows[entities.first_mentions[entity].id], roles[role], float(cells[role, entity]))
                yield _link_item("argument", event, link, reading.spans)


def _link_item(kind: Kind, source: Item, link: Link, spans: Spans) -> Item:
    target = spans.items[link.target][0]
    return Item(
        id=f"{source.id}>{target.id}:{link.label}",
        kind=kind,
        type=link.label,
        source=source.id,
        target=target.id,
        confidence=round(link.chance, 3),
    )


def _best_and_likely(chances: Tensor) -> Tensor:
    """In each row, the likeliest column and any other that is more likely than not."""
    return (torch.arange(chances.shape[1]) == chances.argmax(1, keepdim=True)) | (chances > MORE_LIKELY_THAN_NOT)


def _without_rivals(places: list[tuple[int, int]], chances: list[float], *, may_overlap: bool) -> list[int]:
    """Overlapping spans are mostly rival readings of one, so the likeliest stays. Returns indices in text order."""
    taken: set[int] = set()
    kept: dict[tuple[int, int], int] = {}
    for index in sorted(range(len(places)), key=lambda index: -chances[index]):
        characters = range(*places[index])
        if characters and (taken.isdisjoint(characters) or (may_overlap and chances[index] > MORE_LIKELY_THAN_NOT)):
            taken.update(characters)
            kept.setdefault(places[index], index)
    return [kept[place] for place in sorted(kept)]
