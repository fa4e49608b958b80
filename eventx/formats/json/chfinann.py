"""Doc2EDAG's JSON: sentences, the places of each string, and records that name strings."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, BinaryIO

from pydantic import Field, NonNegativeInt

from eventx.document import Name
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.entries import Foreign, write_array
from eventx.formats.json.event_lists import UNTYPED_MENTION, EventList, Stretch
from eventx.formats.locating import locate
from eventx.formats.losses import count_losses
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.messages import Message
from eventx.schema import EventType

TRIGGERS = Message("triggers", "触发词")
CROSSING = Message("mentions that run over the end of a line", "跨行的要素")
SECOND_FILLERS = Message(
    "arguments after a role's first, or filled by an event", "同一角色的其余论元，或由事件充当的论元"
)
SECOND_TYPES = Message("other types of one string", "同一字符串的其他类型")


class Announcement(Foreign):
    sentences: list[str]
    ann_valid_mspans: Any = None  # these two repeat the next
    ann_valid_dranges: Any = None
    ann_mspan2dranges: dict[str, list[tuple[NonNegativeInt, int, int]]] = Field(default_factory=dict)
    ann_mspan2guess_field: dict[str, Name] = Field(default_factory=dict)
    recguid_eventname_eventdict_list: list[tuple[Any, Name, dict[Name, str | None]]] | None = None


def recognises(entry: Any) -> bool:
    match entry:
        case [_, {"sentences": _}]:
            return True
    return False


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    own, events = Announcement.model_validate(entry[1]), EventList()
    text, starts = "\n".join(own.sentences), _starts(own.sentences)
    firsts: dict[str, Stretch] = {}
    for words, places in own.ann_mspan2dranges.items():
        for sentence, start, _ in places:
            if sentence >= len(own.sentences):
                raise UnreadableError(Message(f"there is no sentence {sentence}", f"没有第 {sentence} 句"))
            place = locate(text, words, starts[sentence] + start, bare.place, reading.report)
            events.mention(place, own.ann_mspan2guess_field.get(words, UNTYPED_MENTION))
            firsts.setdefault(words, place)
    for _, label, cells in own.recguid_eventname_eventdict_list or []:
        events.event(label, None, {})
        for role, filler in cells.items():
            if filler:
                events.argument(role, firsts.get(filler, filler), {})
    record = events.record(bare, str(entry[0]), text, own.others)
    if own.recguid_eventname_eventdict_list is None:
        record.layers = record.layers[: bool(firsts)]
    return record


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    write_array(([record.id, _announcement(record, writing)] for record in records), file)


def _starts(sentences: list[str]) -> list[int]:
    return [0, *accumulate(len(sentence) + 1 for sentence in sentences)]


def _announcement(record: Record, writing: Writing) -> dict[str, Any]:
    """A line of the text is a sentence."""
    sentences, report = record.text.split("\n"), writing.report
    starts, places, types, words_of = _starts(sentences), defaultdict(list), dict[str, str](), {}
    for mention in sorted((own for own in record.items if own["kind"] == "mention"), key=lambda own: own["start"]):
        words, line = record.words(mention), bisect_right(starts, mention["start"]) - 1
        if "\n" not in words:
            words_of[mention["id"]] = words
            places[words].append([line, mention["start"] - starts[line], mention["end"] - starts[line]])
            report.leave_out(SECOND_TYPES, types.setdefault(words, mention["type"]) != mention["type"])
    events = [item for item in record.items if item["kind"] == "event"]
    cells = {event["id"]: dict.fromkeys(_roles(event["type"], writing)) for event in events}
    written = {*words_of, *cells}
    for link in (item for item in record.items if item["kind"] == "argument"):
        words = words_of.get(link["target"], "") if "target" in link else str(link["details"]["value"])
        if words and not cells[link["source"]].get(link["type"]):
            cells[link["source"]][link["type"]] = words
            written.add(link["id"])
    report.leave_out(TRIGGERS, sum("start" in event for event in events))
    count_losses(record, report, written, holds=["name", "meta"], why={"mention": CROSSING, "argument": SECOND_FILLERS})
    return {
        **record.meta,
        "sentences": sentences,
        "ann_valid_mspans": list(places),
        "ann_valid_dranges": sorted(place for own in places.values() for place in own),
        "ann_mspan2dranges": places,
        "ann_mspan2guess_field": types,
        "recguid_eventname_eventdict_list": [
            [number, own["type"], cells[own["id"]]] for number, own in enumerate(events)
        ],
    }


def _roles(event_type: str, writing: Writing) -> list[str]:
    label = writing.schema.label("event", event_type)
    return label.roles if isinstance(label, EventType) else []
