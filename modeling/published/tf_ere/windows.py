"""Overlapping windows of a document, and what the gold puts in their tables."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, inf
from typing import NamedTuple, Self

import torch
from torch import Tensor

from eventx.cent import Pair, Place
from eventx.head_tail import Folded, to_table
from eventx.items import Item
from eventx.schema import Schema
from modeling.heads.layout import Layout
from modeling.published.tf_ere.network import HEAD, TAIL


class Window(NamedTuple):
    """It answers for the cells whose row and column add up to at least `owns_from` and under `owns_to`."""

    tokens: slice
    owns_from: float
    owns_to: float


def overlapping_windows(length: int, size: int) -> list[Window]:
    """Each cell goes to the window in which it has the most text on both sides."""
    gaps = ceil(max(length - size, 0) / (size // 2))
    starts = [number * (length - size) // gaps for number in range(gaps + 1)] if gaps else [0] * bool(length)
    borders = [-inf, *(start + later + size - 1 for start, later in pairwise(starts)), inf]
    return [Window(slice(start, min(start + size, length)), *borders[at : at + 2]) for at, start in enumerate(starts)]


def place_triggers(items: Sequence[Item], layout: Layout) -> dict[str | None, Place]:
    return {own.id: (at[0], at[1] + 1) for own in items if own.kind == "event" and (at := layout.tokens(own))}


class Marks(NamedTuple):
    """Each row is a cell that is not None: its row, its column, its table and its label. Table 0 has the triggers."""

    rows: Tensor

    @classmethod
    def of(
        cls, items: Sequence[Item], layout: Layout, event_types: list[str], relations: list[str], schema: Schema
    ) -> Self:
        places = place_triggers(items, layout)
        undirected = schema.undirected_relations
        labels: dict[tuple[int, int, int], int] = defaultdict(int)
        pairs: dict[str, set[Pair]] = defaultdict(set)
        for item in items:
            if item.id in places and item.type in event_types:
                labels.setdefault((places[item.id][0], places[item.id][1] - 1, 0), 1 + event_types.index(item.type))
            elif item.kind == "relation" and item.source in places and item.target in places:
                pairs[item.type].add((places[item.source], places[item.target]))
        for number, relation in enumerate(relations):
            for mark, cells in zip(
                (HEAD, TAIL), to_table(pairs[relation], is_directed=relation not in undirected), strict=True
            ):
                for is_inverse, row, column in map(Folded.of, cells):
                    labels[row, column, 1 + 2 * number + is_inverse] += mark
        return cls(torch.tensor([(*cell, label) for cell, label in labels.items()], dtype=torch.long).view(-1, 4))

    def within(self, tokens: slice) -> Tensor:
        inside = self.rows[(self.rows[:, 0] >= tokens.start) & (self.rows[:, 1] < tokens.stop)]
        return inside - torch.tensor([tokens.start, tokens.start, 0, 0])
