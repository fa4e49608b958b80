"""An annotation as a flat list of items: the view that edits, revisions and suggestions work on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, filterfalse
from typing import Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter

from eventx.document import Document, Layer, Omissible

Kind = Literal["mention", "event", "argument", "relation"]
Origin = Literal["drawn", "accepted", "corrected", "imported"]

LINK_KINDS: tuple[Kind, ...] = ("argument", "relation")
SPAN_KINDS: tuple[Kind, ...] = ("event", "mention")
MENTION_KEYS = ("id", "type", "start", "end")
OMISSIBLE_KEYS = ("event", "value", "fragments", "extent")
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
        return self.kind in LINK_KINDS


class ItemFields(TypedDict):
    """An `Item` as it is stored. Whole corpora move in this form, since objects would cost most of the time."""

    id: str
    kind: Kind
    type: str
    start: NotRequired[int]
    end: NotRequired[int]
    source: NotRequired[str]
    target: NotRequired[str]
    origin: NotRequired[Origin]
    confidence: NotRequired[float]
    attributes: NotRequired[dict[str, JsonValue]]
    details: NotRequired[dict[str, Any]]


ITEMS = TypeAdapter(list[Item])


def as_fields(items: Iterable[Item]) -> list[ItemFields]:
    fields: list[ItemFields] = ITEMS.dump_python(list(items))
    return fields


def label_key(item: ItemFields) -> str:
    return f"{item['kind']}:{item['type']}"


def words_of(item: ItemFields, text: str) -> str:
    return text[item["start"] : item["end"]] if "start" in item else ""


def flatten(document: Document) -> list[Item]:
    return ITEMS.validate_python(take_items(document.model_dump(include={"mentions", "events", "relations"})))


def assemble(document: Document, items: Iterable[Item], layers: Collection[str]) -> Document:
    """The document with these items as its labels: the inverse of `flatten`."""
    return Document.model_validate(document.unlabelled().model_dump() | nest_items(as_fields(items), layers))


def take_items(fields: dict[str, Any]) -> list[ItemFields]:
    """Takes the labels out of a valid document's fields, and uses them up."""
    mentions, events, relations = (fields.pop(key, None) or () for key in ("mentions", "events", "relations"))
    link_ids = _unused_ids({span["id"] for span in (*mentions, *events)})
    spans: list[ItemFields] = []
    links: list[ItemFields] = []
    item: ItemFields
    for own in mentions:
        rest = (
            {key: own.pop(key) for key in list(own) if key not in MENTION_KEYS}
            if len(own) > len(MENTION_KEYS)
            else None
        )
        own["kind"] = "mention"
        spans.append(_with_rest(own, rest) if rest else own)
    for event in events:
        for own in event.pop("arguments", None) or ():
            item = {"id": next(link_ids), "kind": "argument", "type": own.pop("role"), "source": event["id"]}
            if (target := own.pop("mention", None) or own.pop("event", None)) is not None:
                item["target"] = target
            links.append(_with_rest(item, own) if own else item)
        item = {"id": event.pop("id"), "kind": "event", "type": event.pop("type")}
        if trigger := event.pop("trigger", None):
            item["start"], item["end"] = trigger.pop("start"), trigger.pop("end")
            if trigger:
                event["trigger"] = trigger
        spans.append(_with_rest(item, event) if event else item)
    for own in relations:
        item = {
            "id": next(link_ids),
            "kind": "relation",
            "type": own.pop("type"),
            "source": own.pop("source"),
            "target": own.pop("target"),
        }
        links.append(_with_rest(item, own) if own else item)
    return spans + links


def nest_items(items: Sequence[ItemFields], layers: Collection[str]) -> dict[str, list[dict[str, Any]]]:
    """The labels of a document's fields: the inverse of `take_items`."""
    labels: dict[str, list[dict[str, Any]]] = {"mentions": [], "events": [], "relations": []}
    arguments: dict[str, list[dict[str, Any]]] = {item["id"]: [] for item in items if item["kind"] == "event"}
    has_arguments = Layer.ARGUMENTS in layers
    own: dict[str, Any]
    for item in items:
        kind = item["kind"]
        if kind == "mention":
            labels["mentions"].append(
                own := {"id": item["id"], "type": item["type"], "start": item["start"], "end": item["end"]}
            )
        elif kind == "argument":
            arguments.get(item["source"], []).append(own := {"role": item["type"]})
            if target := item.get("target"):
                own["event" if target in arguments else "mention"] = target
        elif kind == "event":
            trigger = {"start": item["start"], "end": item["end"]} if "start" in item else None
            labels["events"].append(own := {"id": item["id"], "type": item["type"], "trigger": trigger})
            if has_arguments:
                own["arguments"] = arguments[item["id"]]
        else:
            labels["relations"].append(
                own := {"type": item["type"], "source": item["source"], "target": item["target"]}
            )
        if "attributes" in item or "details" in item or "confidence" in item:
            _add_rest(own, item)
    return {layer: own for layer, own in labels.items() if layer in layers}


def _unused_ids(taken: Collection[str]) -> Iterator[str]:
    return filterfalse(taken.__contains__, map("l{}".format, count(1)))


def _with_rest(item: ItemFields, rest: dict[str, Any]) -> ItemFields:
    if (attributes := rest.pop("attributes", None)) is not None:
        item["attributes"] = attributes
    if (confidence := rest.pop("confidence", None)) is not None:
        item["confidence"] = confidence
    if details := {key: value for key, value in rest.items() if value is not None or key not in OMISSIBLE_KEYS}:
        item["details"] = details
    return item


def _add_rest(own: dict[str, Any], item: ItemFields) -> None:
    for key, value in item.get("details", {}).items():
        if key == "trigger" and own.get(key):
            own[key] = {**value, **own[key]}
        else:
            own.setdefault(key, value)
    if "attributes" in item:
        own["attributes"] = item["attributes"]
    if "confidence" in item:
        own["confidence"] = item["confidence"]
