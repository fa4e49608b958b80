"""Tables as text, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

from eventx.formats.contexts import Reading, Writing
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.formats.sources import MAX_BYTES_READ_WHOLE, Source
from eventx.formats.tables.columns import find_text
from eventx.formats.tables.documents import ROWS_TO_JUDGE_BY, Row, Table
from eventx.formats.tables.events import Cell, event_columns, event_rows
from eventx.messages import Message

SEPARATORS = ",\t;|"
EXCELS_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how programs stop Excel from rounding a long id
SHARE_OF_EVEN_ROWS = 0.6

STRAY_QUOTE = Message(
    "a quote is left open, or one within a quoted cell is not doubled",
    "引号没有闭合，或带引号的单元格内的引号没有写成两个",
)

csv.field_size_limit(MAX_BYTES_READ_WHOLE)


def recognises(opening: str, wanted: str) -> bool:
    """For a text file, as Excel's “Unicode Text” is: it must name its text's column, among others."""
    return any(
        len(row) > 1 and find_text(row, wanted) is not None for own in SEPARATORS for row in _sample(opening, own)[:3]
    )


def read(source: Source, reading: Reading) -> Iterator[Record]:
    wanted = reading.options.text_column
    yield from Table(source.name, source.stem, _rows(source, wanted), wanted).records(reading, may_overflow=False)


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    # Without the byte-order mark, Excel reads it in the system's own encoding.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    rows = csv.writer(text)
    rows.writerow(map(_defused, event_columns(writing.schema)))
    rows.writerows(map(_defused, row) for record in records for row in event_rows(record, writing))
    text.detach()


def _defused(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _restored(cell: str) -> str:
    if kept := KEPT_AS_TEXT.fullmatch(cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _rows(source: Source, wanted: str) -> Iterator[Row]:
    opening = source.opening()
    hint = EXCELS_HINT.match(opening)
    separator = (
        hint[1]
        if hint and hint[1] in SEPARATORS
        else max(SEPARATORS, key=lambda own: _fit(_sample(opening, own), wanted))
    )
    last = ""
    lines = (last := own for own in source.lines())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if separator != "\t" or reader.line_num > line:
                raise UnreadableError(STRAY_QUOTE, line) from error
            cells = last.rstrip("\r\n").split(separator)  # scripts join cells with tabs, and quote nothing
        if cells is None:
            return
        if not (hint and line == 1):
            yield line, list(map(_restored, cells))


def _sample(opening: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(opening, newline=""), delimiter=separator, skipinitialspace=True)
        rows.extend(islice((row for row in reader if any(row)), ROWS_TO_JUDGE_BY))
    return rows


def _fit(rows: list[list[str]], wanted: str) -> tuple[bool, bool, bool, float, int]:
    """The right separator sets the text's heading apart, and cuts most rows into the same number of cells."""
    width, count = max(Counter(map(len, rows)).items(), key=lambda own: (own[1], own[0]), default=(0, 0))
    share = count / max(len(rows), 1)
    headers = [len(row) for row in rows if find_text(row, wanted) is not None]
    return (
        bool(headers),
        any(own > 1 or own == width for own in headers),  # the commas in a lone column of texts part nothing
        width > 1 and share >= SHARE_OF_EVEN_ROWS,
        share,
        width,
    )
