"""A character, its CEN-t tag and its group's tag on each row."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from eventx.cent import CentTags, from_cent, to_cent
from eventx.document import Layer
from eventx.formats.contexts import Reading, Writing
from eventx.formats.losses import count_losses
from eventx.formats.record import Record
from eventx.formats.report import Place
from eventx.formats.sources import Source
from eventx.formats.tags.bio import SHARE_OF_TAGS
from eventx.formats.tags.rows import format_block, read_blocks
from eventx.items import ItemFields
from eventx.messages import Message

EVENT_TYPE, RELATION_TYPE = "Event", "Causal"
LETTERS = {"C": "C", "E": "E", "N": "N", "T": "t"}

BAD_ROW = Message(
    "a row needs a character, then C, E, N or t, then B, I or O", "每行应为一个字符、一个 C/E/N/t 标签和一个 B/I/O 标签"
)
EVENT_TYPES = Message("the types of events", "事件的类型")
UNTAGGED = Message("events with no trigger, or whose trigger touches another", "没有触发词或触发词相互紧邻的事件")
UNSAID = Message("relations that are not causal, or form chains or interleave", "非因果关系，以及成链或交错的因果关系")


def recognises(rows: list[list[str]]) -> bool:
    return sum(map(_is_row, rows)) > SHARE_OF_TAGS * len(rows) and any(
        cells[1] in "tT" for cells in rows if _is_row(cells)
    )


def read(source: Source, reading: Reading) -> Iterator[Record]:
    blocks = read_blocks(source)
    first = list(islice(blocks, 2))
    for number, rows in enumerate(chain(first, blocks), 1):
        if bad := [row for row in rows if not _is_row(row.cells)]:
            for row in bad:
                reading.report.fault(Place(source.name, row.line), BAD_ROW)
            continue
        characters, letters, groups = zip(*(row.cells for row in rows), strict=True)
        triggers, pairs = from_cent(
            CentTags([LETTERS[own.upper()] for own in letters], [own.upper() for own in groups])
        )
        ids = {place: f"e{count}" for count, place in enumerate(triggers, 1)}
        items: list[ItemFields] = [
            {"id": id, "kind": "event", "type": EVENT_TYPE, "start": start, "end": end}
            for (start, end), id in ids.items()
        ]
        items += [
            {"id": f"l{count}", "kind": "relation", "type": RELATION_TYPE, "source": ids[cause], "target": ids[effect]}
            for count, (cause, effect) in enumerate(pairs, 1)
        ]
        name = source.stem if len(first) == 1 else f"{source.stem}-{number}"
        yield Record(
            name, "".join(characters), items, [Layer.EVENTS, Layer.RELATIONS], place=Place(source.name, rows[0].line)
        )


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    causal = {own.id for own in writing.schema.relation_types if own.group == "causal"}
    for record in records:
        events = [item for item in record.items if item["kind"] == "event" and "start" in item]
        places = {event["id"]: (event["start"], event["end"]) for event in events}
        pairs = {
            link["id"]: (places[link["source"]], places[link["target"]])
            for link in record.items
            if link["kind"] == "relation"
            and link["type"] in causal
            and {link["source"], link["target"]} <= places.keys()
        }
        tags = to_cent(len(record.text), set(places.values()), pairs.values())
        file.write(format_block([record.text, *tags], writing.options.gap))
        triggers, said = (set[object](own) for own in from_cent(tags))
        firsts = {place: id for id, place in reversed(places.items()) if place in triggers}
        written = {*firsts.values(), *(id for id, pair in pairs.items() if pair in said)}
        writing.report.leave_out(EVENT_TYPES, sum(own["id"] in written and own["type"] != EVENT_TYPE for own in events))
        count_losses(record, writing.report, written, why={"event": UNTAGGED, "relation": UNSAID})


def _is_row(cells: list[str]) -> bool:
    return (
        len(cells) == 3 and len(cells[0]) == 1 and cells[1].upper() in LETTERS and cells[2].upper() in ("B", "I", "O")
    )
