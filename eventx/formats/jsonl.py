"""EventX's own format, which loses nothing: one document a line."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from pydantic import ValidationError
from pydantic_core import from_json

from eventx.document import Document
from eventx.formats.plain import split_lines
from eventx.formats.report import Place, Record, Report
from eventx.formats.sources import Source
from eventx.messages import Message


def read(source: Source, text: str, report: Report) -> Iterator[Record]:
    lines = [(number, line) for number, line in enumerate(split_lines(text), 1) if line.strip()]
    if lines and (text.lstrip().startswith("[") or (not lines[0][1].rstrip().endswith("}") and _is_json(text))):
        lines = [(0, text)]  # an array, or one document spread over several lines
    for number, line in lines:
        place = Place(source.name, number or None)
        try:
            # Joining files with `cat` leaves the byte-order mark of each at the start of a line.
            value = from_json(line.lstrip("\ufeff"), allow_inf_nan=False)
        except ValueError as error:
            cause = str(error).replace("line 1 ", "") if number else error
            report.fault(place, Message(f"this is not JSON ({cause})", f"不是有效的 JSON（{cause}）"))
            continue
        if isinstance(value, list) and not number:
            for index, fields in enumerate(value):
                yield from _record(fields, f"{source.stem}-{index + 1}", Place(f"{source.name}[{index}]"), report)
        else:
            yield from _record(value, source.stem if len(lines) == 1 else f"{source.stem}-{number}", place, report)


def write(documents: Iterable[Document], file: BinaryIO, report: Report) -> None:
    for document in documents:
        file.write(document.model_dump_json().encode() + b"\n")


def _is_json(text: str) -> bool:
    try:
        from_json(text)
    except ValueError:
        return False
    return True


def _record(fields: object, default_id: str, place: Place, report: Report) -> Iterator[Record]:
    try:
        document = Document.model_validate({"id": default_id} | fields if isinstance(fields, dict) else fields)
    except ValidationError as error:
        report.fault(place, _describe(error))
    else:
        yield Record(document, place)


def _describe(error: ValidationError) -> Message:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if not key:
        return Message("this is not a JSON object", "不是 JSON 对象")
    if first["type"] == "missing":
        return Message(f"“{key}” is missing", f"缺少“{key}”")
    return Message(f"“{key}” is wrong ({first['msg']})", f"“{key}”有误（{first['msg']}）")
