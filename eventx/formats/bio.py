"""A character and its tag on each row, with a blank row after each document."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import BinaryIO

from eventx.document import Document, Event, Mention, Span
from eventx.formats.plain import split_lines
from eventx.formats.report import Place, Record, Report
from eventx.formats.sources import Source
from eventx.items import flatten
from eventx.messages import Message
from eventx.tagging import TypedSpan, from_tags, to_tags

TRIGGER_PREFIX = "Trigger."
ROW = re.compile(r"[ \t]*(?P<token>\S+|\s)[ \t]+(?:\S+[ \t]+)*(?P<tag>[Oo]|[BIMESbimes][-_]\S+)\s*")
ESCAPE = re.compile(r"<U\+([0-9A-F]{4})>")


def looks_like_bio(text: str) -> bool:
    rows = [row for row in split_lines(text[:2000]) if row.strip()]
    return len(rows) > 1 and sum(bool(ROW.fullmatch(row)) for row in rows) > 0.6 * len(rows)


def read(source: Source, text: str, report: Report) -> Iterator[Record]:
    blocks = list(_blocks(source, text, report))
    labels = {row["tag"][2:] for _, rows in blocks for row in rows} - {""}
    has_triggers = any(label.startswith(TRIGGER_PREFIX) for label in labels)
    has_mentions = not has_triggers or not all(label.startswith(TRIGGER_PREFIX) for label in labels)
    for number, (line, rows) in enumerate(blocks, 1):
        body, spans = _text_and_spans(rows)
        mentions: list[Mention] = []
        events: list[Event] = []
        for start, end, label in spans:
            if label.startswith(TRIGGER_PREFIX):
                event_type, trigger = label.removeprefix(TRIGGER_PREFIX), Span(start=start, end=end)
                events.append(Event(id=f"e{len(events) + 1}", type=event_type, trigger=trigger))
            else:
                mentions.append(Mention(id=f"m{len(mentions) + 1}", type=label, start=start, end=end))
        document = Document(
            id=source.stem if len(blocks) == 1 else f"{source.stem}-{number}",
            text=body,
            mentions=mentions if has_mentions else None,
            events=events if has_triggers else None,
        )
        yield Record(document, Place(source.name, line))


def write(documents: Iterable[Document], file: BinaryIO, report: Report) -> None:
    for document in documents:
        items = flatten(document)
        triggers = {
            TypedSpan(event.trigger.start, event.trigger.end, TRIGGER_PREFIX + event.type)
            for event in document.events or []
            if event.trigger
        }
        mentions = {TypedSpan(mention.start, mention.end, mention.type) for mention in document.mentions or []}
        tags, unfitted = to_tags(len(document.text), [*sorted(triggers), *sorted(mentions)])
        rows = (f"{_escape(char)}\t{_escape(tag)}\n" for char, tag in zip(document.text, tags, strict=True))
        file.write("".join(rows).encode() + b"\n")
        for what, count in (
            (Message("spans that overlap another", "与其他片段重叠的片段"), len(unfitted)),
            (
                Message("events with no trigger of their own", "没有独立触发词的事件"),
                len(document.events or []) - len(triggers),
            ),
            (Message("arguments", "论元"), sum(item.kind == "argument" for item in items)),
            (Message("relations", "关系"), len(document.relations or [])),
            (Message("attributes", "属性"), sum(len(item.attributes or {}) for item in items)),
            (Message("documents' names and metadata", "文档名称与元数据"), 1),
        ):
            report.leave_out(what, count)


def _blocks(source: Source, text: str, report: Report) -> Iterator[tuple[int, list[re.Match[str]]]]:
    numbered = enumerate(split_lines(text), 1)
    for is_break, lines in groupby(numbered, lambda line: not line[1].strip() or line[1].startswith("-DOCSTART-")):
        if is_break:
            continue
        rows = {number: ROW.fullmatch(line) for number, line in lines}
        for number in (number for number, row in rows.items() if not row):
            report.fault(
                Place(source.name, number),
                Message(
                    "a row needs a character, then a tag such as O or B-Time",
                    "每行应为一个字符加一个标签，如 O 或 B-Time",
                ),
            )
        yield min(rows), [row for row in rows.values() if row]


def _text_and_spans(rows: list[re.Match[str]]) -> tuple[str, list[TypedSpan]]:
    tokens = [_unescape(row["token"]) for row in rows]
    # Rows of English words lost their spaces; rows of characters or Chinese words had none.
    gap = " " if all(map(str.isascii, tokens)) and any(len(token) > 1 for token in tokens) else ""
    starts = [0, *accumulate(len(token) + len(gap) for token in tokens)]
    spans = from_tags([_unescape(row["tag"]) for row in rows])
    return gap.join(tokens), [TypedSpan(starts[s.start], starts[s.end] - len(gap), s.type) for s in spans]


def _escape(text: str) -> str:
    """Training scripts split rows at blanks, so a blank cannot stand for itself."""
    return re.sub(r"[\s\ufeff]", lambda blank: f"<U+{ord(blank[0]):04X}>", text)


def _unescape(text: str) -> str:
    return ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
