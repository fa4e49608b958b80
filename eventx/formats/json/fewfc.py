"""FewFC's lines, in which a trigger is one of an event's mentions."""

from typing import Any

from eventx.document import Name
from eventx.formats.contexts import Reading
from eventx.formats.json.entries import Foreign
from eventx.formats.json.event_lists import EventList
from eventx.formats.locating import locate
from eventx.formats.record import Record

TRIGGER_ROLE = "trigger"


class Part(Foreign):
    word: str
    span: tuple[int, int]
    role: Name


class Happening(Foreign):
    type: Name
    mentions: list[Part]


class Entry(Foreign):
    id: str | None = None
    content: str
    events: list[Happening]


def recognises(entry: Any) -> bool:
    match entry:
        case {"content": _, "events": [] | [{"mentions": _}, *_]}:
            return "text" not in entry
    return False


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    own, events = Entry.model_validate(entry), EventList()
    for event in own.events:
        parts = [
            (part, locate(own.content, part.word, part.span[0], bare.place, reading.report)) for part in event.mentions
        ]
        trigger = next((pair for pair in parts if pair[0].role == TRIGGER_ROLE), None)
        events.event(event.type, trigger and trigger[1], event.others)
        for part, place in (pair for pair in parts if pair is not trigger):
            events.argument(part.role, place, part.others)
    return events.record(bare, own.id, own.content, own.others)
