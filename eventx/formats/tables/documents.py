"""A table's rows as unlabelled documents, with the other columns as metadata."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from eventx.formats.contexts import Reading
from eventx.formats.plain import tidy_text
from eventx.formats.record import Record
from eventx.formats.report import Place
from eventx.formats.tables.columns import Header, find_header, folded, note_columns
from eventx.messages import Message

ROWS_TO_JUDGE_BY = 30
ID_NAMES = ("id", "document", "docid", "编号", "文档编号")
TITLE_NAMES = ("title", "标题", "標題", "新闻标题", "文章标题", "题目", "headline")
LONGEST_TITLE_AS_NAME = 60

ABOVE_HEADER = Message("rows above the header", "表头上方的行")
NO_TEXT = Message("rows with no text", "没有正文的行")
TOO_MANY_CELLS = Message(
    "the row has more cells than the header; a text that holds the separator needs quotes round it",
    "该行的单元格多于表头；含分隔符的正文须加引号",
)

Row = tuple[int, Sequence[str]]  # with its line


class Table:
    def __init__(self, name: str, stem: str, rows: Iterable[Row], wanted: str) -> None:
        self._name, self._stem = name, stem
        filled = ((line, cells) for line, own in rows if (cells := _trimmed(own)))
        first = list(islice(filled, ROWS_TO_JUDGE_BY))
        self.header = find_header([[cell.strip() for cell in cells] for _, cells in first], wanted) if first else None
        self._rows = chain(first, filled)

    def records(self, reading: Reading, *, may_overflow: bool) -> Iterator[Record]:
        """Cells past the header's are a fault where they may be pieces of the text."""
        if not (header := self.header):
            return
        report, count, text_column = reading.report, 0, header.names[header.text]
        note_columns(reading, header.names, text_column)
        report.leave_out(ABOVE_HEADER, max(header.rows - 1, 0))
        if not header.is_named and len(header.names) > 1:
            longest = Message(
                f"the longest column, “{text_column}”, was taken as the text", f"已把最长的一列“{text_column}”作为正文"
            )
            report.note(Place(self._name), longest)
        elif not header.is_named and header.rows:
            heading = Message(f"“{text_column}” was taken as the heading", f"已把“{text_column}”作为表头")
            report.note(Place(self._name), heading)
        for line, cells in islice(self._rows, header.rows, None):
            place = Place(self._name, line)
            if len(cells) > len(header.names) and not may_overflow:
                report.fault(place, TOO_MANY_CELLS)
            elif header.text >= len(cells) or not cells[header.text].strip():
                report.leave_out(NO_TEXT)
            else:
                count += 1
                yield _record(cells, header, f"{self._stem}-{count}", place)


def _trimmed(cells: Sequence[str]) -> Sequence[str]:
    while cells and not cells[-1].strip():
        cells = cells[:-1]
    return cells


def _record(cells: Sequence[str], header: Header, default_id: str, place: Place) -> Record:
    names = [*header.names, *(f"column {number + 1}" for number in range(len(header.names), len(cells)))]
    meta = {name: tidy_text(cell).strip() for name, cell in zip(names, cells, strict=False) if cell.strip()}
    del meta[names[header.text]]
    id_key, title_key = (next((key for key in meta if folded(key) in known), "") for known in (ID_NAMES, TITLE_NAMES))
    id = meta.pop(id_key, None) or " ".join(meta.get(title_key, "").split())[:LONGEST_TITLE_AS_NAME] or default_id
    return Record(id, tidy_text(cells[header.text]).lstrip(" \t"), details={"meta": meta} if meta else {}, place=place)
