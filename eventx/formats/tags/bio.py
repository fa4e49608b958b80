"""BIO, BMES and BIOES tags, by character or by token, in one column or several."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import BinaryIO

from eventx.document import Layer
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.event_lists import UNTYPED_MENTION
from eventx.formats.labels import TRIGGER_PREFIX, flat_label
from eventx.formats.losses import count_losses
from eventx.formats.record import Record
from eventx.formats.report import Place
from eventx.formats.sources import Source
from eventx.formats.tags.rows import UNSPACED_SCRIPT, Row, format_block, join_tokens, read_blocks
from eventx.items import ItemFields
from eventx.messages import Message
from eventx.tagging import TypedSpan, from_tags, in_scheme, to_tags

TAG = re.compile(r"[Oo]|[BIMES]|[BIMESLUbimes][-_].+", re.DOTALL)
TOKEN = re.compile(rf"{UNSPACED_SCRIPT.pattern}|(?:(?!{UNSPACED_SCRIPT.pattern})\w)+|\S")
CHARACTER_AND_PLACE = re.compile(r".\d+")  # as in the Weibo corpus, which numbers the characters of each word
SHARE_OF_TAGS = 0.6
CHUNK_TAGS = {"B-NP", "B-VP"}  # CoNLL-2003 has phrases beside its names

NO_TAG = Message(
    "a row needs a character, then a tag such as O or B-Time", "每行应为一个字符加一个标签，如 O 或 B-Time"
)
OTHER_COLUMNS = Message("cells of other columns, such as parts of speech", "词性等其他列的单元格")
WORD_PLACES = Message("the places of characters in their words", "字在词中的位置")
OVERLAPPING = Message("spans that overlap another", "与其他片段重叠的片段")
UNTAGGED_EVENTS = Message("events with no trigger of their own", "没有独立触发词的事件")
SPACING = Message("the exact spacing of texts", "正文原有的空白")


@dataclass(frozen=True)
class _Layout:
    """What only the whole file tells."""

    blocks: int
    token: int  # the column, which is the second if the first numbers the rows
    columns: list[int]  # those of tags, counted from the end
    are_words: bool
    are_numbered: bool
    layers: list[Layer]


def recognises(rows: list[list[str]]) -> bool:
    tagged = sum(len(cells) > 1 and len(cells[0]) < 50 and bool(TAG.fullmatch(cells[-1])) for cells in rows)
    return len(rows) > 1 and tagged > SHARE_OF_TAGS * len(rows)


def read(source: Source, reading: Reading) -> Iterator[Record]:
    layout, report = _survey(source), reading.report
    for number, rows in enumerate(read_blocks(source), 1):
        if bad := [row for row in rows if not _has_tags(row, layout.columns)]:
            for row in bad:
                report.fault(Place(source.name, row.line), NO_TAG)
            continue
        tokens = [row.cells[layout.token][: 1 if layout.are_numbered else None] for row in rows]
        text, starts = join_tokens(tokens, are_words=layout.are_words)
        spans = [span for column in layout.columns for span in from_tags([row.cells[column] for row in rows])]
        items: list[ItemFields] = [
            {
                "id": f"m{count}",
                "kind": "mention",
                "type": label or UNTYPED_MENTION,
                "start": starts[first],
                "end": starts[stop - 1] + len(tokens[stop - 1]),
            }
            for count, (first, stop, label) in enumerate(spans, 1)
        ]
        report.leave_out(OTHER_COLUMNS, sum(len(row.cells) - 1 - len(layout.columns) for row in rows))
        report.leave_out(WORD_PLACES, len(rows) * layout.are_numbered)
        name = source.stem if layout.blocks == 1 else f"{source.stem}-{number}"
        yield Record(name, text, items, list(layout.layers), place=Place(source.name, rows[0].line), is_flat=True)


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    options = writing.options
    for record in records:
        spans = [item for item in record.items if "start" in item]
        places = _tokens(record.text, spans) if options.by_token else [(n, n + 1) for n in range(len(record.text))]
        tokens = [record.text[start:end] for start, end in places]
        groups = [[span for span in spans if span["kind"] == kind] for kind in ("event", "mention")]
        columns, written = [], set[str]()
        for group in groups if options.several_columns else [groups[0] + groups[1]]:
            tags, fitted = _tags(places, group)
            columns.append(in_scheme(tags, options.scheme))
            written |= fitted
        file.write(format_block([tokens, *columns], options.gap))
        count_losses(record, writing.report, written, why={"mention": OVERLAPPING, "event": UNTAGGED_EVENTS})
        writing.report.leave_out(SPACING, options.by_token and join_tokens(tokens, are_words=True)[0] != record.text)


def _survey(source: Source) -> _Layout:
    tags: list[Counter[str]] = []
    firsts, seconds, blocks, rows, are_counted = set[str](), set[str](), 0, 0, True
    for block in read_blocks(source):
        blocks, rows = blocks + 1, rows + len(block)
        are_counted = are_counted and _are_counted(block)
        for row in islice(block, 200 if len(firsts) + len(seconds) < 10_000 else 0):
            firsts.add(row.cells[0])
            seconds.update(row.cells[1:2])
        for back in range(max(len(row.cells) for row in block) - 1):
            tags += [Counter()] * (back == len(tags))
            tags[back].update(row.cells[-1 - back] for row in block if len(row.cells) > back + 1)
    counts = [sum(count for tag, count in own.items() if TAG.fullmatch(tag)) for own in tags]
    # One of parts of speech may look like tags in places, but has neither an O nor a label.
    columns = [
        -1 - back
        for back, count in enumerate(counts)
        if count > 0.95 * rows
        and any(tag not in "BIMES" for tag in tags[back])
        and not (back and {f"B{tag[1:]}" for tag in tags[back]} >= CHUNK_TAGS)
    ]
    columns = sorted({*columns, -1} if not columns or counts[0] > SHARE_OF_TAGS * rows else columns)
    labels = {tag[2:] for column in columns for own in tags[-1 - column : -column] for tag in own if tag not in "Oo"}
    triggers = {label for label in labels if label.startswith(TRIGGER_PREFIX)}
    layers = [*[Layer.MENTIONS] * (labels != triggers or not labels), *[Layer.EVENTS] * bool(triggers)]
    are_counted = are_counted and len(tags) > len(columns)
    tokens = seconds if are_counted else firsts
    are_numbered = all(map(CHARACTER_AND_PLACE.fullmatch, tokens)) and any(map(UNSPACED_SCRIPT.match, tokens))
    # A file of characters may still give one row to an ellipsis or an emoji.
    are_words = not are_numbered and any(len(token) > 1 and any(map(str.isalnum, token)) for token in tokens)
    return _Layout(blocks, int(are_counted), columns, are_words, are_numbered, layers)


def _are_counted(block: list[Row]) -> bool:
    first = int(block[0].cells[0] != "0")
    return all(len(row.cells) > 2 and row.cells[0] == str(number) for number, row in enumerate(block, first))


def _has_tags(row: Row, columns: list[int]) -> bool:
    return len(row.cells) > -columns[0] and all(TAG.fullmatch(row.cells[column]) for column in columns)


def _tokens(text: str, spans: list[ItemFields]) -> list[tuple[int, int]]:
    """A word is cut where a span starts or ends within it."""
    edges = sorted({0, len(text), *(span["start"] for span in spans), *(span["end"] for span in spans)})
    return [match.span() for start, end in pairwise(edges) for match in TOKEN.finditer(text, start, end)]


def _tags(places: list[tuple[int, int]], spans: list[ItemFields]) -> tuple[list[str], set[str]]:
    """With the ids of the spans that fit: triggers first, and then the earlier."""
    starts, ids = [start for start, _ in places], dict[TypedSpan, str]()
    for span in sorted(spans, key=lambda own: (own["kind"] != "event", own["start"], own["end"], own["type"])):
        first, stop = bisect_left(starts, span["start"]), bisect_left(starts, span["end"])
        if first < stop:
            ids.setdefault(TypedSpan(first, stop, flat_label(span, {})), span["id"])
    tags, unfitted = to_tags(len(places), ids)
    return tags, {ids[span] for span in ids.keys() - set(unfitted)}
