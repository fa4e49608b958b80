"""From the likely cells of a document's tables to its triggers and relations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from torch import Tensor

from eventx.cent import Place
from eventx.head_tail import Cell, Folded, Table, from_table
from eventx.items import Item
from eventx.schema import Usage
from eventx.suggestions import suggested_link, suggested_span
from modeling.decoding.spans import without_rivals
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.published.tf_ere.network import HEAD, TAIL, Tables
from modeling.published.tf_ere.windows import Window, place_triggers

LEAST_TRIGGER_CHANCE = 0.08
LEAST_MARK_CHANCE = 0.005


@dataclass
class LikelyCells:
    """All that is kept of the tables, so that memory grows only with a document's length."""

    layout: Layout
    triggers: dict[Place, list[float]] = field(default_factory=dict)  # the chance of each type
    marks: dict[tuple[int, int], dict[Cell, float]] = field(default_factory=lambda: defaultdict(dict))

    def gather(self, tables: Tables, number: int, window: Window, longest: int) -> None:
        cells = tables.cells[:, 1:] + window.tokens.start
        is_own = (tables.cells[:, 0] == number) & (cells.sum(1) >= window.owns_from) & (cells.sum(1) < window.owns_to)
        cells, types, labels = cells[is_own], tables.triggers[is_own].softmax(-1)[:, 1:], tables.relations[is_own]
        is_trigger = (types.sum(1) > LEAST_TRIGGER_CHANCE) & (cells[:, 1] - cells[:, 0] < longest)
        for (first, last), chances in zip(cells[is_trigger].tolist(), types[is_trigger].tolist(), strict=True):
            self.triggers[first, last + 1] = chances
        for mark, chances in _mark_chances(labels).items():
            at, table = (chances > LEAST_MARK_CHANCE).nonzero().T
            for cell, own, chance in zip(cells[at].tolist(), table.tolist(), chances[at, table].tolist(), strict=True):
                self.marks[own // 2, mark][Folded(bool(own % 2), *cell).cell] = chance

    def events(self, labels: LabelSpace) -> list[Item]:
        found, names = list(self.triggers.items()), labels.names("event")
        places = [(self.layout.starts[first], self.layout.ends[end - 1]) for (first, end), _ in found]
        kept = without_rivals(places, [sum(own) for _, own in found], may_overlap="event" in labels.overlapping_kinds)
        best = {at: max(zip(found[at][1], names, strict=True)) for at in kept}
        return [suggested_span("event", best[at][1], *places[at], sum(found[at][1])) for at in kept]

    def links(self, events: list[Item], relations: list[str], labels: LabelSpace) -> Iterator[Item]:
        """Only cells that lie on the ends of triggers count, so that a stray one cannot be the nearest."""
        places = place_triggers(events, self.layout)
        at = {places[event.id]: event for event in reversed(events) if event.id in places}
        ends = {HEAD: {first for first, _ in at}, TAIL: {end - 1 for _, end in at}}
        longest, schema = max((end - first for first, end in at), default=1), labels.label_schema
        undirected = schema.undirected_relations
        for number, relation in enumerate(relations):
            heads, tails = (
                {cell: chance for cell, chance in self.marks[number, mark].items() if ends[mark].issuperset(cell)}
                for mark in (HEAD, TAIL)
            )
            chances = {
                (a, b): (heads[a[0], b[0]] * tails[a[1] - 1, b[1] - 1]) ** 0.5
                for a, b in sorted(from_table(Table(heads, tails), longest))
                if a != b and a in at and b in at and (a < b or relation not in undirected)
            }
            for (a, b), chance in chances.items():
                if schema.allows(Usage("relation", relation, at[a].type, "event", at[b].type)):
                    share = chance / (chance + chances.get((b, a), 0))  # a pair and its inverse are rivals
                    yield suggested_link("relation", relation, at[a], at[b], chance * share)


def _mark_chances(scores: Tensor) -> dict[int, Tensor]:
    chances = torch.softmax(scores, -1)
    return {mark: chances[..., mark] + chances[..., HEAD + TAIL] for mark in (HEAD, TAIL)}
