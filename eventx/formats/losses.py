"""Counting what a format cannot hold, in the same words for all."""

from collections.abc import Collection, Mapping
from typing import Literal

from eventx.formats.record import Record
from eventx.formats.report import Report
from eventx.items import ItemFields, Kind
from eventx.messages import Message

Extra = Literal["name", "meta", "attributes", "confidence", "fragments", "unlabelled"]

ITEMS: dict[Kind, Message] = {
    "mention": Message("mentions", "要素"),
    "event": Message("events", "事件"),
    "argument": Message("arguments", "论元"),
    "relation": Message("relations", "关系"),
}
EXTRAS: dict[Extra, Message] = {
    "name": Message("documents' names", "文档名称"),
    "meta": Message("documents' metadata", "文档元数据"),
    "attributes": Message("attributes", "属性"),
    "confidence": Message("confidences", "置信度"),
    "fragments": Message("the gaps in discontinuous spans", "不连续片段中的间隔"),
    "unlabelled": Message(
        "that a document is unlabelled, rather than free of labels", "文档是未标注而非没有标签这一信息"
    ),
}
OTHER_KEYS = Message("other keys, such as the extents of events and sentences", "其他字段，如事件和句子的范围")
EMPTY = Message("that a document is free of labels, rather than unlabelled", "文档是没有标签而非未标注这一信息")
LOOSE_MENTIONS = Message("mentions that fill no role", "不充当任何角色的要素")
NO_TRIGGER = Message("events with no trigger", "没有触发词的事件")


def count_losses(
    record: Record,
    report: Report,
    written: Collection[str],
    *,
    holds: Collection[Extra] = (),
    holds_keys: Collection[str] = (),
    why: Mapping[Kind, Message] | None = None,
) -> None:
    """`written` has the ids of the items that the file got. `why` names the others of a kind more exactly."""
    counts: dict[Extra, int] = dict.fromkeys(EXTRAS, 0)
    counts |= {"name": 1, "meta": len(record.meta), "unlabelled": not record.layers}
    other_keys = int("sentences" in record.details)
    for item in record.items:
        if item["id"] not in written:
            report.leave_out((why or {}).get(item["kind"], ITEMS[item["kind"]]))
            continue
        counts["attributes"] += len(item.get("attributes", ()))
        counts["confidence"] += "confidence" in item
        if details := item.get("details"):
            counts["fragments"] += bool(fragments_of(item))
            other_keys += len((details.keys() | own_span(item).keys()) - {"fragments", "trigger", "value", *holds_keys})
    for extra, count in counts.items():
        report.leave_out(EXTRAS[extra], 0 if extra in holds else count)
    report.leave_out(OTHER_KEYS, other_keys)


def own_span(item: ItemFields) -> Mapping[str, object]:
    """The other keys of a mention, or of an event's trigger."""
    details = item.get("details", {})
    span: Mapping[str, object] = details.get("trigger", {}) if item["kind"] == "event" else details
    return span


def fragments_of(item: ItemFields) -> list[tuple[int, int]]:
    """Empty if the span is in one piece, or if what it has under that key are no pieces of it."""
    pieces, listed = [], own_span(item).get("fragments")
    for piece in listed if isinstance(listed, list) and "start" in item else ():
        match piece:
            case [int(start), int(end)] | {"start": int(start), "end": int(end)} if (
                item["start"] <= start < end <= item["end"]
            ):
                pieces.append((start, end))
            case _:
                return []
    return pieces
