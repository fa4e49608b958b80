"""Finding a table's header, and the column or key that holds the text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from eventx.formats.contexts import Reading
from eventx.formats.report import UnreadableError
from eventx.messages import Message

# The likeliest first.
TEXT_NAMES = (
    *(
        "text",
        "正文",
        "文本",
        "全文",
        "新闻正文",
        "文章正文",
        "正文内容",
        "新闻内容",
        "文章内容",
        "文本内容",
        "内容",
        "內容",
    ),
    *("content", "contents", "body", "article", "fulltext", "sentence", "句子"),
)
LONGEST_HEADING = 30
SENTENCE_END = re.compile(r"[。！？!?]|\w\w\.(\s|$)")


class NoSuchColumnError(UnreadableError):
    """The table lacks the column that the user named."""


class Header(NamedTuple):
    rows: int  # how many rows it takes, with any title above it
    names: list[str]
    text: int
    is_named: bool  # the text's column is known by its name, and not by its length


def folded(name: str) -> str:
    return re.sub(r"[\s_*:]", "", unicodedata.normalize("NFKC", name).casefold())


def find_text(names: Sequence[str], wanted: str) -> int | None:
    known = [folded(name) for name in names]
    return next((known.index(name) for name in ([folded(wanted)] if wanted else TEXT_NAMES) if name in known), None)


def find_header(rows: Sequence[Sequence[str]], wanted: str) -> Header:
    """From the first rows that are not empty."""
    filled = [sum(map(bool, row)) for row in rows]
    width = max(Counter(filled).items(), key=lambda own: (own[1], own[0]))[0]
    first = next(number for number, count in enumerate(filled) if count >= min(width, max(2, width - 1)))
    full = next(number for number, count in enumerate(filled) if count >= width)
    last = full + _names_texts(rows[full + 1 : full + 3], wanted)
    for number, row in enumerate(rows if width == 1 else rows[: last + 1]):
        if (text := find_text(row, wanted)) is not None and (number >= first or width == 1 or filled[number] > 1):
            has_second = any(find_text(own[text : text + 1], "") == 0 for own in rows[number + 1 : number + 2])
            above = rows[number - 1] if number and filled[number - 1] > 1 else ()  # a merged cell's name is there
            names = _named([own or upper for own, upper in zip_longest(row, above, fillvalue="")])
            return Header(number + 1 + has_second, names, text, is_named=True)
    is_heading = _is_heading(rows[first]) and not rows[first][0].isdigit()
    body = rows[first + is_heading :] or rows
    names = _named([*(rows[first] if is_heading else ()), *[""] * max(map(len, rows))][: max(map(len, rows))])
    lengths = [sum(len(row[column]) for row in body if column < len(row)) for column in range(len(names))]
    text = find_text(names, wanted) if wanted else lengths.index(max(lengths))
    if text is None:
        raise NoSuchColumnError(_no_such_column(wanted, names))
    return Header(first + is_heading, names, text, is_named=bool(wanted))


def choose_key(entry: Mapping[str, object], reading: Reading, *, any_will_do: bool = False) -> str | None:
    """Of the text, in a JSON object that has none called `text`."""
    if "text" in entry:
        return None
    keys, wanted = (
        [key for key, value in entry.items() if isinstance(value, str) and key != "id"],
        reading.options.text_column,
    )
    found = find_text(keys, wanted)
    longest = max(keys, key=lambda key: len(str(entry[key])), default=None)
    chosen = keys[found] if found is not None else longest if any_will_do and not wanted else None
    note_columns(reading, keys, chosen or "")
    return chosen


def note_columns(reading: Reading, names: Iterable[str], text: str) -> None:
    """The first table's, for the preview."""
    if not reading.columns:
        reading.columns, reading.text_column = list(names), text


def _names_texts(rows: Sequence[Sequence[str]], wanted: str) -> bool:
    """Whether a row under a full one is a header too, as when names stand under their codes."""
    if len(rows) < 2 or not _is_heading(rows[0]):
        return False
    return find_text(rows[0], wanted) == rows[1].index(longest := max(rows[1], key=len)) and longest not in rows[0]


def _is_heading(row: Sequence[str]) -> bool:
    return all(len(cell) <= LONGEST_HEADING and not SENTENCE_END.search(cell) for cell in row)


def _named(cells: Sequence[str]) -> list[str]:
    """A column with no name, or with one that is taken, goes by its number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        names[cell if cell and cell not in names else f"{cell or 'column'} {number}"] = None
    return list(names)


def _no_such_column(wanted: str, names: Sequence[str]) -> Message:
    return Message(
        f"there is no column “{wanted}”, only {', '.join(names)}", f"没有“{wanted}”列，只有 {'、'.join(names)}"
    )
