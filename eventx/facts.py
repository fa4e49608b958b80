"""An annotation as sets of facts, so that two can be compared whatever their ids."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from eventx.document import Document, Layer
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
    "record": Layer.ARGUMENTS,
}

Stretch = tuple[int, int]


class Record(NamedTuple):
    id: str
    type: str
    cells: set[tuple[str, str]]  # of role and words


class Fact(NamedTuple):
    label: str
    stretches: tuple[Stretch | None, ...]  # a span's own, or a link's two ends
    more: Hashable = None  # whatever else must match


def facts_to_compare(wanted: Document, found: Document, schema: Schema) -> dict[str, tuple[set[Fact], set[Fact]]]:
    """By measure. A layer that the gold does not cover is not held against the prediction."""
    right, guessed, layers = _facts(wanted, schema), _facts(found, schema), wanted.layers
    for number, records in enumerate(paired_records(wanted, found) if Layer.ARGUMENTS in layers else ()):
        for facts, record in zip((right, guessed), records, strict=True):
            facts["record"].update(_cells(record, number, wanted.text) if record else ())
    return {measure: (right[measure], guessed[measure]) for measure, layer in MEASURED_LAYER.items() if layer in layers}


def _facts(document: Document, schema: Schema) -> dict[str, set[Fact]]:
    facts: dict[str, set[Fact]] = defaultdict(set)
    places: dict[str | None, Stretch] = {m.id: (m.start, m.end) for m in document.mentions or []}
    places |= {e.id: (e.trigger.start, e.trigger.end) for e in document.events or [] if e.trigger}
    facts["mention"] = {Fact(mention.type, (places[mention.id],)) for mention in document.mentions or []}
    for event in document.events or []:
        if trigger := places.get(event.id):
            facts["trigger span"].add(Fact("", (trigger,)))
            facts["trigger"].add(Fact(event.type, (trigger,)))
            for argument in event.arguments or []:
                facts["argument"].add(Fact(argument.role, (trigger, places.get(argument.target))))
                facts["typed argument"].add(Fact(argument.role, (trigger, places.get(argument.target)), event.type))
    relation_types = {relation_type.id: relation_type for relation_type in schema.relation_types}
    for relation in document.relations or []:
        if relation.source in places and relation.target in places:
            known = relation_types.get(relation.type)
            ends = places[relation.source], places[relation.target]
            fact = Fact(relation.type, tuple(sorted(ends)) if known and not known.directed else ends)
            facts["relation"].add(fact)
            if known and known.group:
                facts[known.group].add(fact)
    return facts


def paired_records(wanted: Document, found: Document) -> Iterator[tuple[Record | None, Record | None]]:
    """Events of one type pair off, the most alike first."""
    gold, guessed = dict(enumerate(_records(wanted))), dict(enumerate(_records(found)))
    likeness = [
        (len(right.cells & guess.cells), row, column)
        for row, right in gold.items()
        for column, guess in guessed.items()
        if right.type == guess.type
    ]
    for _, row, column in sorted(likeness, reverse=True):
        if row in gold and column in guessed:
            yield gold.pop(row), guessed.pop(column)
    yield from ((record, None) for record in gold.values())
    yield from ((None, record) for record in guessed.values())


def _records(document: Document) -> list[Record]:
    texts = {mention.id: document.text[mention.start : mention.end] for mention in document.mentions or []}
    return [
        Record(event.id, event.type, {(a.role, texts[a.mention]) for a in event.arguments or [] if a.mention in texts})
        for event in document.events or []
    ]


def _cells(record: Record, number: int, text: str) -> Iterator[Fact]:
    """Words count wherever they recur, so their first place stands for them."""
    for role, words in record.cells:
        start = text.find(words)
        yield Fact(record.type, ((start, start + len(words)),), (number, role))
