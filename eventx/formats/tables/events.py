"""Events and relations as rows."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from eventx.formats.contexts import Writing
from eventx.formats.losses import LOOSE_MENTIONS, count_losses
from eventx.formats.record import Record
from eventx.items import ItemFields
from eventx.messages import Message
from eventx.schema import Schema
from eventx.sentences import split_sentences

Cell = str | int

OWN_COLUMNS = ("document", "event", "type", "trigger", "start", "end")
LAST_COLUMNS = ("attributes", "relations", "context", "metadata", "text")
RELATION_COLUMNS = (
    "document",
    "relation",
    "source",
    "source type",
    "source words",
    "target",
    "target type",
    "target words",
)
LONGEST_CONTEXT = 300


MENTION_PLACES = Message("the types, offsets and attributes of mentions", "要素的类型、位置和属性")


def event_columns(schema: Schema) -> list[str]:
    roles = (
        f"role {role.id}" if role.id.casefold() in (*OWN_COLUMNS, *LAST_COLUMNS) else role.id for role in schema.roles
    )
    return [*OWN_COLUMNS, *roles, *LAST_COLUMNS]


def event_rows(record: Record, writing: Writing) -> Iterator[list[Cell]]:
    """A document with no events still has a row. The first row has the text, and the relations between mentions."""
    items, cells = {item["id"]: item for item in record.items}, defaultdict[tuple[str, str], list[str]](list)
    events = sorted(
        (own for own in record.items if own["kind"] == "event"), key=lambda own: own.get("start", len(record.text))
    )
    for link in (item for item in record.items if "source" in item):
        source, target = items[link["source"]], items.get(link.get("target", ""))
        filler = _named(record, target) if target else str(link["details"]["value"])
        if link["kind"] == "argument":
            cells[source["id"], f"role {link['type']}"].append(filler)
        elif source["kind"] == "event":
            cells[source["id"], "relations"].append(f"{link['type']} → {filler}")
        else:
            cells["", "relations"].append(f"{record.words(source)} {link['type']} → {filler}")
    sentences = list(split_sentences(record.text))
    of_document = cells["", "relations"], [_pairs(record.meta), record.text]
    rows: Sequence[ItemFields | None] = events
    for event in rows or [None]:
        id, (relations, last), of_document = event["id"] if event else "", of_document, ([], ["", ""])
        own: list[Cell] = (
            [id, event["type"], record.words(event), event.get("start", ""), event.get("end", "")]
            if event
            else [""] * 5
        )
        roles = ("; ".join(cells[id, f"role {role.id}"]) for role in writing.schema.roles)
        links = "; ".join([*(cells[id, "relations"] if event else ()), *relations])
        yield [
            record.id,
            *own,
            *roles,
            _pairs(event.get("attributes", {}) if event else {}),
            links,
            _context(record, event, sentences),
            *last,
        ]
    linked = {end for item in record.items for end in (item.get("source"), item.get("target"))}
    written = {item["id"] for item in record.items if item["kind"] != "mention" or item["id"] in linked}
    writing.report.leave_out(MENTION_PLACES, sum(items[id]["kind"] == "mention" for id in written))
    count_losses(record, writing.report, written, holds=["name", "meta", "attributes"], why={"mention": LOOSE_MENTIONS})


def relation_rows(record: Record) -> Iterator[list[Cell]]:
    items = {item["id"]: item for item in record.items}
    for link in (item for item in record.items if item["kind"] == "relation"):
        ends = items[link["source"]], items[link["target"]]
        yield [record.id, link["type"], *(cell for end in ends for cell in (end["id"], end["type"], record.words(end)))]


def _named(record: Record, span: ItemFields) -> str:
    return f"{record.words(span)} [{span['id']}]".lstrip() if span["kind"] == "event" else record.words(span)


def _pairs(values: Mapping[str, object]) -> str:
    return "; ".join(f"{key}: {value}" for key, value in values.items())


def _context(record: Record, event: ItemFields | None, sentences: list[tuple[int, int]]) -> str:
    if not event or "start" not in event or not sentences:
        return ""
    start, end = sentences[max(bisect_right(sentences, event["start"], key=lambda own: own[0]) - 1, 0)]
    return record.text[
        max(start, event["start"] - LONGEST_CONTEXT // 2) : min(end, event["end"] + LONGEST_CONTEXT // 2)
    ].strip()
