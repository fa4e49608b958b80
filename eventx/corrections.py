"""A model's doubt about a gold item, as something that a person can read and apply."""

from collections.abc import Mapping

from eventx.changes import Change
from eventx.items import Item, as_fields
from eventx.quoting import Quote, quote
from eventx.schema import Schema, usages
from eventx.suggestions import Doubt

Items = Mapping[str, Item]


def claim_of(item: Item, items: Items) -> str:
    """What it says, and of which spans. A link's own id may differ from one reading to the next."""
    return " ".join([item.kind, item.type, *(f"{end.id}@{end.start}-{end.end}" for end in _spans(item, items))])


def is_allowed(doubt: Doubt, items: Items, schema: Schema) -> bool:
    """Another type may lack a role that the span plays or has."""
    if not doubt.instead:
        return True
    changed = as_fields({**items, doubt.item.id: doubt.instead}.values())
    return all(map(schema.allows, set(usages(changed)) - set(usages(as_fields(items.values())))))


def quotes_of(item: Item | None, items: Items, text: str) -> list[Quote]:
    return [quote(text, span.start or 0, span.end or 0) for span in _spans(item, items)] if item else []


def as_change(doubt: Doubt, item: Item) -> Change:
    """For the doubted item as it is now. Only what the doubt is about changes, so attributes set since then stay."""
    if doubt.instead is None:
        return Change(remove=[item.id])
    differences = {field: value for field, value in doubt.instead if value != getattr(doubt.item, field)}
    return Change(put=[item.model_copy(update=differences | {"origin": "corrected"})])


def _spans(item: Item, items: Items) -> list[Item]:
    return [items[end] for end in (item.source, item.target) if end and end in items] if item.is_link else [item]
