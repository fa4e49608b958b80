"""doccano's exports of spans, and of spans with relations."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from pydantic import AliasChoices, Field

from eventx.document import Layer, Name
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.entries import Foreign, write_lines
from eventx.formats.labels import flat_label
from eventx.formats.losses import EMPTY, NO_TRIGGER, Extra, count_losses
from eventx.formats.record import Record
from eventx.items import ItemFields
from eventx.messages import Message

SPAN_KEYS = ("entities", "label", "labels", "annotations")
OWN_KEYS = ("id", "text", "data", "relations", *SPAN_KEYS)
UNSET: tuple[tuple[str, object], ...] = (("Comments", []), ("comments", []), ("annotation_approver", None))
OTHER_KEYS = Message("other keys of spans and links, such as who made them", "片段和连线的其他字段，如标注者")
NOT_BEGUN = Message("it has no labels, so it is taken as not yet annotated", "没有任何标注，按未标注文档读入")


class Entity(Foreign):
    id: str | None = None
    label: Name
    start_offset: int
    end_offset: int


class Link(Foreign):
    from_id: str
    to_id: str
    type: Name


class Example(Foreign):
    id: str | None = None
    text: str = Field(validation_alias=AliasChoices("text", "data"))
    entities: list[Entity]
    relations: list[Link] | None = None


def recognises(entry: Any) -> bool:
    return isinstance(entry, dict) and entry.keys().isdisjoint(("mentions", "events")) and bool(_key_of_spans(entry))


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    spans = [_entity(own) for own in entry.pop(_key_of_spans(entry))]
    example = Example.model_validate(entry | {"entities": spans})
    items: list[ItemFields] = [
        {
            "id": f"m{own.id}" if own.id else f"s{number}",
            "kind": "mention",
            "type": own.label,
            "start": own.start_offset,
            "end": own.end_offset,
        }
        for number, own in enumerate(example.entities, 1)
    ]
    items += [
        {
            "id": f"l{number}",
            "kind": "relation",
            "type": own.type,
            "source": f"m{own.from_id}",
            "target": f"m{own.to_id}",
        }
        for number, own in enumerate(example.relations or [], 1)
    ]
    others = (own.others.keys() - {"id"} for own in (*example.entities, *(example.relations or ())))
    reading.report.leave_out(OTHER_KEYS, sum(map(len, others)))
    # doccano exports what nobody has opened just as it does what has nothing to label.
    layers = [Layer.MENTIONS, *([] if example.relations is None else [Layer.RELATIONS])] if items else []
    if not items:
        reading.report.note(bare.place, NOT_BEGUN)
    meta = {key: value for key, value in example.others.items() if (key, value) not in UNSET}
    for key in ("meta", "metadata"):  # where older versions keep what was imported with the text
        if isinstance(meta.get(key), dict) and meta.keys().isdisjoint(meta[key]):
            meta |= meta.pop(key)
    return Record(
        example.id or bare.id, example.text, items, layers, {"meta": meta} if meta else {}, bare.place, is_flat=True
    )


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    write_lines((_example(record, writing) for record in records), file)


def _key_of_spans(entry: dict[str, Any]) -> str | None:
    """A list of names under `label` classifies the text, and is no list of spans."""
    empty = None
    for key in SPAN_KEYS:
        match entry.get(key):
            case [[int(), *_], *_] | [{"start_offset": _}, *_]:
                return key
            case []:
                empty = empty or key
    return empty


def _entity(span: object) -> object:
    match span:
        case [id, int(start), int(end), label]:
            return {"id": id, "start_offset": start, "end_offset": end, "label": label}
        case [start, end, label, *_]:
            return {"start_offset": start, "end_offset": end, "label": label}
    return span


def _example(record: Record, writing: Writing) -> dict[str, Any]:
    spans = [item for item in record.items if "start" in item]
    numbers, kinds = (
        {span["id"]: number for number, span in enumerate(spans, 1)},
        {span["id"]: span["kind"] for span in spans},
    )
    links = [item for item in record.items if item.get("source") in numbers and item.get("target") in numbers]
    meta = {key: value for key, value in record.meta.items() if key not in (*OWN_KEYS, "mentions", "events")}
    example = {"id": record.id, "text": record.text, **meta}
    if writing.schema.roles or writing.schema.relation_types:
        example["entities"] = [
            {
                "id": numbers[own["id"]],
                "label": flat_label(own, kinds),
                "start_offset": own["start"],
                "end_offset": own["end"],
            }
            for own in spans
        ]
        example["relations"] = [
            {
                "id": number,
                "from_id": numbers[own["source"]],
                "to_id": numbers[own["target"]],
                "type": flat_label(own, kinds),
            }
            for number, own in enumerate(links, 1)
        ]
    else:
        example["label"] = [[own["start"], own["end"], flat_label(own, kinds)] for own in spans]
    holds: list[Extra] = ["name", "unlabelled", "meta"] if meta == record.meta else ["name", "unlabelled"]
    written = {item["id"] for item in (*spans, *links)}
    count_losses(record, writing.report, written, holds=holds, why={"event": NO_TRIGGER})
    writing.report.leave_out(EMPTY, bool(record.layers) and not spans)
    return example
