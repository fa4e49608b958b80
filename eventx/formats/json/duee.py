"""Baidu's DuEE, and DuEE-Fin, which gives no offsets."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, BinaryIO

from eventx.document import Layer, Name
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.entries import Foreign, write_lines
from eventx.formats.json.event_lists import UNTYPED_MENTION, EventList, Stretch
from eventx.formats.locating import locate, nearest
from eventx.formats.losses import EXTRAS, LOOSE_MENTIONS, count_losses
from eventx.formats.record import Record
from eventx.items import ItemFields
from eventx.messages import Message

MENTION_TYPES = Message("the types of mentions", "要素的类型")
EMPTY_ARGUMENTS = Message("arguments with no words", "内容为空的论元")
NESTING = Message("that an argument is an event, and not just its trigger", "论元是事件而非其触发词这一信息")


class Filler(Foreign):
    role: Name
    argument: str
    argument_start_index: int | None = None


class Happening(Foreign):
    event_type: Name
    trigger: str | None = None
    trigger_start_index: int | None = None
    arguments: list[Filler] | None = None


class Entry(Foreign):
    id: str | None = None
    text: str
    event_list: list[Happening]


def recognises(entry: Any) -> bool:
    return isinstance(entry, dict) and entry.get("event_list") is not None


def is_schema(entry: Any) -> bool:
    """A line of the event_schema.json that comes with the corpus."""
    return isinstance(entry, dict) and "role_list" in entry and "text" not in entry


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    own, events = Entry.model_validate(entry), EventList()

    def find(words: str, start: int | None, near: int) -> Stretch | None:
        """With no offset, in the place nearest to the trigger."""
        if start is not None and start >= 0:
            return locate(own.text, words, start, bare.place, reading.report)
        start = nearest(own.text, words, near)
        return None if start is None else (start, start + len(words))

    for event in own.event_list:
        trigger = find(event.trigger, event.trigger_start_index, 0) if event.trigger else None
        unfound = {"trigger": event.trigger} if event.trigger and not trigger else {}
        events.event(event.event_type, trigger, event.others | unfound)
        for filler in event.arguments or ():
            if not filler.argument.strip():
                reading.report.leave_out(EMPTY_ARGUMENTS)
                continue
            place = find(filler.argument, filler.argument_start_index, trigger[0] if trigger else 0)
            events.argument(filler.role, place or filler.argument, filler.others)
    return events.record(bare, own.id, own.text, own.others)


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    write_lines((_entry(record, writing) for record in records), file)


def _entry(record: Record, writing: Writing) -> dict[str, Any]:
    items, report = {item["id"]: item for item in record.items}, writing.report
    arguments: dict[str, list[dict[str, Any]]] = defaultdict(list)
    written = {item["id"] for item in record.items if item["kind"] == "event"}
    for link in (item for item in record.items if item["kind"] == "argument"):
        filler = items.get(link.get("target", ""))
        if filler and "start" not in filler:
            continue
        words = _words(record, filler, "argument") if filler else {"argument": str(link["details"]["value"])}
        arguments[link["source"]].append({**link.get("attributes", {}), "role": link["type"], **words})
        report.leave_out(NESTING, bool(filler and filler["kind"] == "event"))
        written |= {link["id"], link.get("target", "")}
    mentions = [item for item in record.items if item["kind"] == "mention" and item["id"] in written]
    report.leave_out(MENTION_TYPES, sum(mention["type"] != UNTYPED_MENTION for mention in mentions))
    report.leave_out(EXTRAS["attributes"], sum(len(mention.get("attributes", ())) for mention in mentions))
    count_losses(
        record, report, written, holds=["name", "meta", "attributes", "unlabelled"], why={"mention": LOOSE_MENTIONS}
    )
    entry = {**record.meta, "id": record.id, "text": record.text}
    if Layer.EVENTS in record.layers:
        entry["event_list"] = [
            {
                "trigger": "",
                **event.get("attributes", {}),
                "event_type": event["type"],
                **_words(record, event, "trigger"),
                "arguments": arguments[event["id"]],
            }
            for event in record.items
            if event["kind"] == "event"
        ]
    return entry


def _words(record: Record, span: ItemFields, key: str) -> dict[str, object]:
    return {key: record.words(span), f"{key}_start_index": span["start"]} if "start" in span else {}
