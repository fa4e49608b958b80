"""Tell which tool's an entry of a JSON file is, and have that format read it."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from pydantic import ValidationError

from eventx.formats.contexts import Reading
from eventx.formats.json import chfinann, doccano, duee, fewfc, label_studio, native
from eventx.formats.json.entries import describe, read_entries
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.formats.sources import Source
from eventx.messages import Message
from eventx.schema import Schema
from eventx.schema_editing import FIELD_OF

EntryReader = Callable[[Any, Record, Reading], Record]
"""Given the entry, and a record that has only its place and the id to use if the entry has none."""

DIALECTS: dict[str, tuple[Callable[[Any], bool], EntryReader]] = {
    "chfinann": (chfinann.recognises, chfinann.read),
    "label-studio": (label_studio.recognises, label_studio.read),
    "duee": (duee.recognises, duee.read),
    "fewfc": (fewfc.recognises, fewfc.read),
    "doccano": (doccano.recognises, doccano.read),
}

DUEE_SCHEMA = Message("the lines of DuEE's schema file", "DuEE 模式文件中的行")


def read(source: Source, reading: Reading) -> Iterator[Record]:
    entries = read_entries(source, reading.report)
    first = list(islice(entries, 2))
    for number, (entry, place) in enumerate(chain(first, entries), 1):
        try:
            if _is_schema(entry):
                reading.declared.append(Schema.model_validate(entry))
                continue
            if duee.is_schema(entry):
                reading.report.leave_out(DUEE_SCHEMA)
                continue
            name = next((name for name, (recognises, _) in DIALECTS.items() if recognises(entry)), "jsonl")
            bare = Record(source.stem if len(first) == 1 else f"{source.stem}-{number}", "", place=place)
            record = (DIALECTS[name][1] if name in DIALECTS else native.read)(entry, bare, reading)
        except ValidationError as error:
            reading.report.fault(place, describe(error))
        except UnreadableError as error:
            reading.report.fault(place, error.message)
        else:
            reading.formats[name] += 1
            yield record


def _is_schema(entry: object) -> bool:
    return isinstance(entry, dict) and "text" not in entry and not entry.keys().isdisjoint(FIELD_OF.values())
