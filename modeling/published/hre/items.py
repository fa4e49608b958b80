"""The records that were read, as a document's items."""

from collections.abc import Sequence
from zlib import crc32

from eventx.items import Item
from eventx.schema import Schema, Usage
from eventx.suggestions import suggested_link, suggested_span
from modeling.published.hre.reading import Filled, Found


def record_items(records: Sequence[Found], schema: Schema) -> list[Item]:
    """Of several records on one trigger, or with the same words, the likeliest stays."""
    items: dict[str, Item] = {}
    events = [(record, _event(record)) for record in records]
    likeliest = {event.id: record for record, event in sorted(events, key=lambda own: _chance(own[0]))}
    for record, event in events:
        if likeliest[event.id] is not record:
            continue
        if event is not record.cells[0].given:
            items[event.id] = event
        for filled in record.cells:
            if role := filled.slot.role:
                mention = filled.given or _mention(record, filled, items, schema)
                link = suggested_link("argument", role, event, mention, filled.sentence_chance)
                items[link.id] = link
    return sorted(items.values(), key=lambda item: (item.is_link, item.start or 0))


def _chance(record: Found) -> float:
    first = record.cells[0]
    return record.chance * (1 if first.slot.role else first.sentence_chance * first.span_chance)


def _event(record: Found) -> Item:
    first, type = record.cells[0], record.form.type
    if first.slot.role:
        id = f"{crc32(repr(record.words()).encode()):08x}@{type}"
        return Item(id=id, kind="event", type=type, confidence=record.chance)
    return first.given or suggested_span("event", type, *record.part.characters(first.cell), _chance(record))


def _mention(record: Found, filled: Filled, items: dict[str, Item], schema: Schema) -> Item:
    """Roles share a mention, if the schema lets them."""
    assert filled.slot.role
    assert filled.slot.mention_type
    mention = suggested_span(
        "mention", filled.slot.mention_type, *record.part.characters(filled.cell), filled.span_chance
    )
    shared = items.setdefault(mention.id, mention)
    if schema.allows(Usage("argument", filled.slot.role, record.form.type, "mention", shared.type)):
        return shared
    mention.id += f":{mention.type}"
    return items.setdefault(mention.id, mention)
