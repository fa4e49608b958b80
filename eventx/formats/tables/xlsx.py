"""Excel's workbooks. openpyxl is slow to import, so this module is loaded only when it is used."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO

from defusedxml import DefusedXmlException
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import ARC_STYLE

from eventx.formats.archives import open_zip
from eventx.formats.contexts import Reading, Writing
from eventx.formats.record import Record
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.formats.tables.columns import NoSuchColumnError
from eventx.formats.tables.documents import Row, Table
from eventx.formats.tables.events import RELATION_COLUMNS, Cell, event_columns, event_rows, relation_rows
from eventx.formats.xml import NO_ENTITIES
from eventx.messages import Message

# Excel's own limits.
MAX_ROWS = 1_048_576
MAX_CELL_UNITS = 32_767
LOOKS = re.compile(rb"<(fonts|fills|borders|cellStyleXfs|cellStyles|dxfs)\b[^<>]*(?<!/)>.*?(?:</\1>|\Z)", re.DOTALL)

CUT_CELLS = Message("the ends of cells past Excel's 32,767 characters", "超过 Excel 32,767 字上限的单元格的末尾")
HIDDEN = Message("skipped: the sheet is hidden", "已跳过：工作表是隐藏的")
NO_TEXT_COLUMN = Message(
    "skipped: another sheet has a column of texts, and this has none", "已跳过：其他工作表有正文列，此表没有"
)


def read(source: Source, reading: Reading) -> Iterator[Record]:
    with source.seekable() as file:
        open_zip(file)
        tables: dict[Place, Table | UnreadableError] = {}
        sheets = _load(file).worksheets
        for sheet in sheets:
            place = Place(f"{source.name} [{sheet.title}]" if len(sheets) > 1 else source.name)
            if sheet.sheet_state != "visible":
                reading.report.note(place, HIDDEN)
                continue
            stem = f"{source.stem}-{sheet.title}" if tables else source.stem
            try:
                if (table := Table(place.file, stem, _rows(sheet), reading.options.text_column)).header:
                    tables[place] = table
            except NoSuchColumnError as error:
                tables[place] = error
        named = [own for own in tables.values() if isinstance(own, Table) and own.header and own.header.is_named]
        for place, own in tables.items():
            if named and own not in named:
                reading.report.note(place, NO_TEXT_COLUMN)
            elif isinstance(own, Table):
                yield from own.records(reading, may_overflow=True)
            else:
                raise own


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    book = Workbook(write_only=True)
    events, relations = (
        _Sheets(book, "events", event_columns(writing.schema), writing),
        _Sheets(book, "relations", RELATION_COLUMNS, writing),
    )
    for record in records:
        events.extend(event_rows(record, writing))
        relations.extend(relation_rows(record))
    book.save(file)


class _Sheets:
    """One sheet, and then more like it as each fills up."""

    def __init__(self, book: Workbook, title: str, columns: Iterable[str], writing: Writing) -> None:
        self._book, self._title, self._columns, self._report = book, title, list(columns), writing.report
        self._begin()

    def extend(self, rows: Iterable[list[Cell]]) -> None:
        for row in rows:
            if self._rows == MAX_ROWS:
                self._begin()
            self._sheet.append([self._cell(value) for value in row])
            self._rows += 1

    def _begin(self) -> None:
        self._sheet, self._rows = self._book.create_sheet(self._title), 1
        self._sheet.freeze_panes = "A2"
        self._sheet.append([self._cell(name) for name in self._columns])

    def _cell(self, value: Cell) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = (
            ILLEGAL_CHARACTERS_RE.sub(lambda control: f"_x{ord(control[0]):04X}_", value)
            .replace("\ufffe", "")
            .replace("\uffff", "")
        )
        if len(units := text.encode("utf-16-le")) > 2 * MAX_CELL_UNITS:
            self._report.leave_out(CUT_CELLS)
            text = units[: 2 * MAX_CELL_UNITS].decode("utf-16-le", errors="ignore")
        if text[0] not in "=#":
            return text
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"  # openpyxl would take it for a formula, or an error's name
        return cell


class _Unstyled(zipfile.ZipFile):
    """openpyxl refuses some of WPS's fills and fonts. Of the styles, only those that mark dates matter."""

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        content = super().read(name, pwd)
        return LOOKS.sub(b"", content) if name == ARC_STYLE else content


def _load(file: Any) -> Workbook:
    with (
        _as_unreadable(),
        warnings.catch_warnings(action="ignore"),
    ):  # of styles and extensions, which do not matter here
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.archive = _Unstyled(file)
        reader.read()
        return reader.wb


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    with _as_unreadable():
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS), 1):
            yield number, [_as_text(value) for value in values]


@contextmanager
def _as_unreadable() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl has no one error for a damaged file
        if isinstance(error, DefusedXmlException) or isinstance(error.__cause__, DefusedXmlException):
            raise UnreadableError(NO_ENTITIES) from error
        raise UnreadableError(Message(f"the workbook is damaged ({error})", f"工作簿已损坏（{error}）")) from error


def _as_text(value: object) -> str:
    match value:
        case None | "#N/A" | "#REF!" | "#VALUE!" | "#NAME?":  # a formula that failed
            return ""
        case str():
            return (
                unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                if "_x" in value
                else value
            )
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case float() if value.is_integer():
            return str(int(value))
    return str(value)
