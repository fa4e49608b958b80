"""The entries of a JSON file, one at a time, whether they are its lines, an array's elements or one after another."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, BinaryIO

import ijson
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json, to_json

from eventx.formats.plain import LINE_END
from eventx.formats.report import Place, Report, UnreadableError
from eventx.formats.sources import Source
from eventx.messages import Message

MAX_NESTING = 100


class Foreign(BaseModel):
    """Part of another tool's entry. What it does not name is in `model_extra`."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)

    @property
    def others(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def read_entries(source: Source, report: Report) -> Iterator[tuple[Any, Place]]:
    opening = source.opening().lstrip()
    lines = [line.lstrip("\ufeff") for line in LINE_END.split(opening) if line.strip()][:10]
    whole_lines = sum(bool(re.match(r'\s*\{\s*".*\}\s*$|\{\s*"', line)) for line in lines)
    if not opening.startswith("[") and 2 * whole_lines > len(lines) - 1 and not _is_one_value(opening, lines):
        return _lines(source, report)
    return _stream(source, is_array=opening.startswith("["))


def write_lines(entries: Iterable[object], file: BinaryIO) -> None:
    file.writelines(to_json(entry) + b"\n" for entry in entries)


def write_array(entries: Iterable[object], file: BinaryIO) -> None:
    file.write(b"[")
    file.writelines((b",\n" if number else b"\n") + to_json(entry) for number, entry in enumerate(entries))
    file.write(b"\n]\n")


def describe(error: ValidationError) -> Message:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if not key:
        return Message("this is not a JSON object", "不是 JSON 对象")
    if first["type"] == "missing":
        return Message(f"“{key}” is missing", f"缺少“{key}”")
    return Message(f"“{key}” is wrong ({first['msg']})", f"“{key}”有误（{first['msg']}）")


def _is_one_value(opening: str, lines: list[str]) -> bool:
    """One document, spread over a few lines."""
    try:
        return len(lines) > 1 and bool(from_json(opening))
    except ValueError:
        return False


def _lines(source: Source, report: Report) -> Iterator[tuple[Any, Place]]:
    for number, line in enumerate(source.lines(), 1):
        # Joining files with `cat` leaves the byte-order mark of each at the start of a line.
        if not (line := line.lstrip("\ufeff")).isspace() and line:
            try:
                yield from_json(line, allow_inf_nan=False), Place(source.name, number)
            except ValueError as error:
                report.fault(
                    Place(source.name, number),
                    _not_json(str(error).replace("line 1 ", "").replace(" at line 2 column 0", "")),
                )


def _stream(source: Source, *, is_array: bool) -> Iterator[tuple[Any, Place]]:
    count = 0
    with source.text() as text:
        entries = ijson.items(_Utf8(text), "item" if is_array else "", multiple_values=True, use_float=True)
        try:
            for count, entry in enumerate(entries, 1):
                _check_nesting(entry)
                yield entry, Place(source.name, entry=count)
        except ijson.JSONError as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            where = Message(f"from entry {count + 1} on, ", f"从第 {count + 1} 条起，")
            raise UnreadableError(where + _not_json(" ".join(cause.split("\n")[:2]).strip()[:160])) from error


class _Utf8:
    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


def _check_nesting(entry: object) -> None:
    level = [entry]
    for _ in range(MAX_NESTING):
        level = [
            own
            for value in level
            for own in (value.values() if isinstance(value, dict) else value if isinstance(value, list) else ())
            if isinstance(own, dict | list)
        ]
        if not level:
            return
    raise UnreadableError(
        Message(f"the JSON is nested more than {MAX_NESTING} deep", f"JSON 嵌套超过 {MAX_NESTING} 层")
    )


def _not_json(cause: str) -> Message:
    return Message(f"this is not JSON ({' '.join(cause.split())})", f"不是有效的 JSON（{' '.join(cause.split())}）")
