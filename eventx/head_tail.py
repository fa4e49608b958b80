"""Pairs of spans as a table of Head and Tail cells, after TF-ChineseERE.

A pair has Head at its two first characters and Tail at its two last. Unlike in the paper, the diagonal is kept, for
spans that share an end, and a cell can be both, for spans of one character.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from eventx.cent import Pair

Cell = tuple[int, int]  # a character of the source, and one of the target


class Table(NamedTuple):
    heads: Collection[Cell]
    tails: Collection[Cell]


class Folded(NamedTuple):
    """Only upper triangles are filled. What would lie below the diagonal goes to the inverse relation's table."""

    is_inverse: bool
    row: int
    column: int

    @classmethod
    def of(cls, cell: Cell) -> "Folded":
        return cls(cell[0] > cell[1], min(cell), max(cell))

    @property
    def cell(self) -> Cell:
        return (self.column, self.row) if self.is_inverse else (self.row, self.column)


def to_table(pairs: Collection[Pair], *, is_directed: bool = True) -> Table:
    pairs = pairs if is_directed else [(min(pair), max(pair)) for pair in pairs]
    return Table({(a[0], b[0]) for a, b in pairs}, {(a[1] - 1, b[1] - 1) for a, b in pairs})


def from_table(table: Table, longest: int) -> set[Pair]:
    """The paper's algorithm 1: each Head takes the nearest Tail after it, and each Tail the nearest Head before it."""
    forward = _nearest(table.heads, table.tails, longest)
    backward = _nearest(map(_mirrored, table.tails), map(_mirrored, table.heads), longest)
    matches = [*forward, *((_mirrored(head), _mirrored(tail)) for tail, head in backward)]
    return {((head[0], tail[0] + 1), (head[1], tail[1] + 1)) for head, tail in matches}


def _nearest(origins: Iterable[Cell], goals: Iterable[Cell], longest: int) -> Iterator[tuple[Cell, Cell]]:
    ordered = sorted(goals)
    for row, column in origins:
        rows = ordered[bisect_left(ordered, (row,)) : bisect_left(ordered, (row + longest,))]
        if near := [goal for goal in rows if 0 <= goal[1] - column < longest]:
            yield (row, column), min(near, key=sum)


def _mirrored(cell: Cell) -> Cell:
    return -cell[0], -cell[1]
