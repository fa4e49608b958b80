"""Strict micro precision, recall and F1: spans match exactly, and a link only with both of its ends."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from eventx.document import Document, Layer
from eventx.messages import EventXError, Message
from eventx.schema import Schema

MEASURED_LAYER = {
    "trigger span": Layer.EVENTS,
    "trigger": Layer.EVENTS,
    "mention": Layer.MENTIONS,
    "argument": Layer.ARGUMENTS,
    "typed argument": Layer.ARGUMENTS,
    "relation": Layer.RELATIONS,
    "causal": Layer.RELATIONS,
    "temporal": Layer.RELATIONS,
}


@dataclass(frozen=True)
class Score:
    """In percent, with the number of gold items behind it."""

    p: float
    r: float
    f1: float
    gold: int


@dataclass
class Tally:
    right: int = 0
    gold: int = 0
    found: int = 0

    def add(self, right: int, gold: int, found: int) -> None:
        self.right += right
        self.gold += gold
        self.found += found

    def score(self) -> Score:
        return Score(
            p=round(100 * self.right / max(self.found, 1), 1),
            r=round(100 * self.right / max(self.gold, 1), 1),
            f1=round(200 * self.right / max(self.gold + self.found, 1), 1),
            gold=self.gold,
        )


def score(gold: Iterable[Document], predicted: Iterable[Document], schema: Schema) -> dict[str, Score]:
    """Pair documents by id. A layer that a gold document does not cover is not held against its prediction."""
    predictions = {document.id: document for document in predicted}
    tallies: dict[str, Tally] = defaultdict(Tally)
    for wanted in gold:
        found = predictions.get(wanted.id) or wanted.unlabelled()
        if found.text != wanted.text:
            raise EventXError(
                Message(
                    f"The gold and the prediction have different texts for {wanted.id}.",
                    f"{wanted.id} 的金标与预测正文不同。",
                )
            )
        layers, wanted_facts, found_facts = wanted.layers, _facts(wanted, schema), _facts(found, schema)
        for measure, layer in MEASURED_LAYER.items():
            if layer in layers:
                right, guessed = wanted_facts[measure], found_facts[measure]
                tallies[measure].add(len(right & guessed), len(right), len(guessed))
        if Layer.ARGUMENTS in layers:
            tallies["record"].add(*_record_counts(wanted, found))
    return {measure: tally.score() for measure, tally in tallies.items() if tally.gold or tally.found}


def _facts(document: Document, schema: Schema) -> dict[str, set[Hashable]]:
    facts: dict[str, set[Hashable]] = defaultdict(set)
    places: dict[str | None, tuple[int, int]] = {m.id: (m.start, m.end) for m in document.mentions or []}
    places |= {e.id: (e.trigger.start, e.trigger.end) for e in document.events or [] if e.trigger}
    facts["mention"] = {(places[mention.id], mention.type) for mention in document.mentions or []}
    for event in document.events or []:
        if trigger := places.get(event.id):
            facts["trigger span"].add(trigger)
            facts["trigger"].add((trigger, event.type))
            for argument in event.arguments or []:
                facts["argument"].add((trigger, argument.role, places.get(argument.target)))
                facts["typed argument"].add((trigger, event.type, argument.role, places.get(argument.target)))
    relation_types = {relation_type.id: relation_type for relation_type in schema.relation_types}
    for relation in document.relations or []:
        if relation.source in places and relation.target in places:
            known = relation_types.get(relation.type)
            ends = places[relation.source], places[relation.target]
            fact = relation.type, frozenset(ends) if known and not known.directed else ends
            facts["relation"].add(fact)
            if known and known.group:
                facts[known.group].add(fact)
    return facts


def _record_counts(wanted: Document, found: Document) -> tuple[int, int, int]:
    """Pair off events of one type, most alike first, and count their (role, text) cells."""
    gold, guessed = _records(wanted), _records(found)
    likeness = [
        (len(gold_cells & guessed_cells), row, column)
        for row, (gold_type, gold_cells) in enumerate(gold)
        for column, (guessed_type, guessed_cells) in enumerate(guessed)
        if gold_type == guessed_type
    ]
    right, rows, columns = 0, set(), set()
    for shared, row, column in sorted(likeness, reverse=True):
        if row not in rows and column not in columns:
            right += shared
            rows.add(row)
            columns.add(column)
    return right, sum(len(cells) for _, cells in gold), sum(len(cells) for _, cells in guessed)


def _records(document: Document) -> list[tuple[str, set[tuple[str, str]]]]:
    texts = {mention.id: document.text[mention.start : mention.end] for mention in document.mentions or []}
    return [
        (event.type, {(a.role, texts[a.mention]) for a in event.arguments or [] if a.mention in texts})
        for event in document.events or []
    ]
