"""A labelled document as tensors over its tokens."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import torch
from torch import Tensor

from eventx.document import Document, Layer
from eventx.items import LINK_KINDS, Item, Kind, flatten
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Entities, Layout, Spans


@dataclass(frozen=True)
class Example:
    layout: Layout
    layers: list[Layer]
    spans: Spans
    entities: Entities
    links: dict[Kind, Tensor]  # [links, 3]: the source's row, the target's row, the label
    argument_pairs: Tensor  # [pairs, 3]: two arguments of one trigger, and 1 if they are of different events
    records: Tensor  # [records, 2]: the entity that is its key, and its event type
    cells: Tensor  # [cells, 3]: the record, the entity, the role

    @classmethod
    def of(cls, document: Document, layout: Layout, labels: LabelSpace) -> Self:
        items = flatten(document)
        spans = Spans.of(items, layout, labels)
        entities, rows = Entities.of(spans, layout), spans.rows_by_id()
        links = {kind: _links(kind, items, rows, labels) for kind in labels.learned(LINK_KINDS)}
        pairs = _argument_pairs(items, spans, rows) if labels.repeats_events else []
        records, cells = _records(items, rows, entities, labels)
        return cls(
            layout, document.layers, spans, entities, links, _table(pairs, 3), _table(records, 2), _table(cells, 3)
        )


def _table(rows: list[tuple[int, ...]], width: int) -> Tensor:
    return torch.tensor(rows, dtype=torch.long).view(-1, width)


def _links(kind: Kind, items: list[Item], rows: dict[str | None, int], labels: LabelSpace) -> Tensor:
    names, undirected = labels.names(kind), labels.undirected(kind).tolist()
    links = [
        (rows[item.source], rows[item.target], names.index(item.type))
        for item in items
        if item.kind == kind and item.source in rows and item.target in rows and item.type in names
    ]
    return _table([(*sorted(link[:2]), link[2]) if undirected[link[2]] else link for link in links], 3)


def _argument_pairs(items: list[Item], spans: Spans, rows: dict[str | None, int]) -> list[tuple[int, ...]]:
    fillers: dict[str | None, set[int]] = defaultdict(set)
    for item in items:
        if item.kind == "argument" and item.target in rows:
            fillers[item.source].add(rows[item.target])
    pairs: set[tuple[int, ...]] = set()
    for twins in spans.items:
        events = [fillers[item.id] for item in twins]
        for pair in combinations(sorted(set().union(*events)), 2):
            pairs.add((*pair, not any(event.issuperset(pair) for event in events)))
    return sorted(pairs)


def _records(
    items: list[Item], rows: dict[str | None, int], entities: Entities, labels: LabelSpace
) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    entity_of = dict(zip(entities.rows.tolist(), entities.numbers.tolist(), strict=True))
    roles, event_types = labels.names("argument"), labels.names("event")
    fillers: dict[str | None, list[tuple[str, int]]] = defaultdict(list)
    for item in items:
        if item.kind == "argument" and item.type in roles and rows.get(item.target) in entity_of:
            fillers[item.source].append((item.type, entity_of[rows[item.target]]))
    records: list[tuple[int, ...]] = []
    cells: list[tuple[int, ...]] = []
    for event in items:
        if event.kind == "event" and event.start is None and event.type in labels.key_roles:
            number = event_types.index(event.type)
            keys = (entity for role in labels.key_roles[event.type] for own, entity in fillers[event.id] if own == role)
            key = next((entity for entity in keys if (entity, number) not in records), None)
            if key is not None:
                cells += [(len(records), entity, roles.index(role)) for role, entity in fillers[event.id]]
                records.append((key, number))
    return records, cells
