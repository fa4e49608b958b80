"""Rows of a token and its tags, with a blank row after each document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from eventx.document import MAX_CHARACTERS
from eventx.formats.plain import LINE_END
from eventx.formats.report import UnreadableError
from eventx.formats.sources import Source
from eventx.messages import Message

ESCAPE = re.compile(r"<U\+([0-9A-F]{4})>")
CELL = re.compile(r"[^ \t\r\n]+")
UNSPACED_SCRIPT = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
SURROGATE = re.compile("[\ud800-\udfff]")
COMMENT = re.compile(r"-DOCSTART-|# \S+ = ")


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_indented: bool = False


def sample_rows(opening: str) -> list[list[str]]:
    """Enough to tell the format by."""
    rows = (_cells(line) for line in LINE_END.split(opening)[:200] if not COMMENT.match(line))
    return [cells for cells in rows if cells]


def read_blocks(source: Source) -> Iterator[list[Row]]:
    lines = enumerate(source.lines("surrogatepass"), 1)
    rows = (
        Row(number, [] if COMMENT.match(line) else _cells(line.removeprefix("\ufeff")), line[0] in " \t")
        for number, line in lines
    )
    for is_block, group in groupby(rows, lambda row: bool(row.cells)):
        if is_block:
            block = [row for row, _ in zip(group, range(MAX_CHARACTERS + 1), strict=False)]
            if len(block) > MAX_CHARACTERS:
                raise UnreadableError(
                    Message(
                        f"a document is over the limit of {MAX_CHARACTERS:,} rows; end each with a blank row",
                        f"一篇文档超过 {MAX_CHARACTERS:,} 行的上限，请在文档之间加空行",
                    ),
                    block[0].line,
                )
            width = max(len(row.cells) for row in block)
            for row in block:
                if row.is_indented and len(row.cells) == width - 1:  # its token is a blank
                    row.cells.insert(0, " ")
            yield _with_whole_characters(block)


def join_tokens(tokens: Sequence[str], *, are_words: bool) -> tuple[str, list[int]]:
    """The text, and where each token starts. Words get back the spaces between them, where their script has any."""
    gaps = [
        " "
        * (are_words and not UNSPACED_SCRIPT.search(before[-1] + after[0]) and not (before[-1] + after[0]).count(" "))
        for before, after in pairwise(tokens)
    ]
    pieces = [token + gap for token, gap in zip(tokens, [*gaps, ""], strict=True)]
    return "".join(pieces), [0, *accumulate(map(len, pieces))]


def format_block(columns: Iterable[Sequence[str]], gap: str) -> bytes:
    return "".join(gap.join(map(_escape, row)) + "\n" for row in zip(*columns, strict=True)).encode() + b"\n"


def _with_whole_characters(block: list[Row]) -> list[Row]:
    """Programs that count in UTF-16 give each half of an emoji a row, as in the Weibo corpus."""
    if not SURROGATE.search("".join(cell for row in block for cell in row.cells)):
        return block
    rows: list[Row] = []
    for row in block:
        if rows and "\udc00" <= row.cells[0] < "\ue000" and "\ud800" <= rows[-1].cells[0][-1] < "\udc00":
            rows[-1].cells[0] += row.cells[0]
        else:
            rows.append(row)
    return [
        Row(line, [own.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for own in cells])
        for line, cells, _ in rows
    ]


def _cells(line: str) -> list[str]:
    """A row whose token is a blank character has only its tags left."""
    cells = [ESCAPE.sub(_unescaped, cell) for cell in CELL.findall(line)] if "<U+" in line else CELL.findall(line)
    if len(cells) == 1 and cells[0].isspace() and cells[0] in line:
        return []
    return [" ", *cells] if len(cells) == 1 and line[0] in " \t" else cells


def _escape(cell: str) -> str:
    """Training scripts split rows at blanks, so a blank cannot stand for itself."""
    return cell if cell.isalnum() else re.sub(r"[\s\ufeff]", lambda blank: f"<U+{ord(blank[0]):04X}>", cell)


def _unescaped(escape: re.Match[str]) -> str:
    return escape[0] if 0xD800 <= int(escape[1], 16) <= 0xDFFF else chr(int(escape[1], 16))
