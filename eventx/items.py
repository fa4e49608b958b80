"""An annotation as a flat list of items: the view that edits, revisions and suggestions work on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from eventx.document import Document, Layer, Omissible

Kind = Literal["mention", "event", "argument", "relation"]
Origin = Literal["drawn", "accepted", "corrected", "imported"]

LAYER_OF: dict[Kind, Layer] = {
    "mention": Layer.MENTIONS,
    "event": Layer.EVENTS,
    "argument": Layer.ARGUMENTS,
    "relation": Layer.RELATIONS,
}


class Item(BaseModel):
    """A span (a mention, or an event and its trigger) or a link (an argument or a relation).

    An argument runs from its event to what fills it, and its type is the role.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str = Field(min_length=1)
    kind: Kind
    type: str
    start: Omissible[int] = None
    end: Omissible[int] = None
    source: Omissible[str] = None
    target: Omissible[str] = None
    origin: Omissible[Origin] = None
    confidence: Omissible[float] = None
    attributes: Omissible[dict[str, JsonValue]] = None
    details: Omissible[dict[str, Any]] = Field(None, description="The item's other `jsonl` keys.")

    @property
    def is_link(self) -> bool:
        return self.kind in ("argument", "relation")


def flatten(document: Document) -> list[Item]:
    fields = document.model_dump(include={"mentions", "events", "relations"})
    mentions, events = fields.get("mentions", []), fields.get("events", [])
    link_ids = _unused_ids({span["id"] for span in (*mentions, *events)})
    items = [_item("mention", mention, "id", "type", "start", "end") for mention in mentions]
    links = []
    for event in events:
        for argument in event.pop("arguments", []):
            target = argument.pop("mention", None) or argument.pop("event", None)
            role = argument.pop("role")
            links.append(_item("argument", argument, id=next(link_ids), type=role, source=event["id"], target=target))
        trigger = event.pop("trigger") or {}
        start, end = trigger.pop("start", None), trigger.pop("end", None)
        if trigger:
            event["trigger"] = trigger
        items.append(_item("event", event, "id", "type", start=start, end=end))
    for relation in fields.get("relations", []):
        links.append(_item("relation", relation, "type", "source", "target", id=next(link_ids)))
    return items + links


def assemble(document: Document, items: Iterable[Item], layers: Collection[str]) -> Document:
    """The document with these items as its labels: the inverse of `flatten`."""
    by_kind: dict[Kind, list[Item]] = defaultdict(list)
    for item in items:
        by_kind[item.kind].append(item)
    event_ids = {event.id for event in by_kind["event"]}
    arguments: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for item in by_kind["argument"]:
        mention, event = (None, item.target) if item.target in event_ids else (item.target, None)
        arguments[item.source].append(_fields(item, role=item.type, mention=mention, event=event))

    def event_fields(item: Item) -> dict[str, Any]:
        trigger = {**(item.details or {}).get("trigger", {}), "start": item.start, "end": item.end}
        return _fields(
            item,
            id=item.id,
            type=item.type,
            trigger=None if item.start is None else trigger,
            arguments=arguments[item.id] if Layer.ARGUMENTS in layers else None,
        )

    labels = {
        "mentions": [_fields(m, id=m.id, type=m.type, start=m.start, end=m.end) for m in by_kind["mention"]],
        "events": [event_fields(event) for event in by_kind["event"]],
        "relations": [_fields(r, type=r.type, source=r.source, target=r.target) for r in by_kind["relation"]],
    }
    covered = {layer: labels[layer] for layer in labels if layer in layers}
    return Document.model_validate(document.unlabelled().model_dump() | covered)


def _unused_ids(taken: Collection[str]) -> Iterator[str]:
    return (candidate for number in count(1) if (candidate := f"l{number}") not in taken)


def _item(kind: Kind, fields: dict[str, Any], *own_keys: str, **given: Any) -> Item:
    own = {key: fields.pop(key, None) for key in (*own_keys, "attributes", "confidence")}
    return Item(kind=kind, **own, **given, details=fields or None)


def _fields(item: Item, **own: Any) -> dict[str, Any]:
    return {**(item.details or {}), **own, "attributes": item.attributes, "confidence": item.confidence}
