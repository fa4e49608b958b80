"""EventX's own format, which loses nothing: one document a line."""

import re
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
    if re.match(r"\s*(\[|\{\s*\n)", text):
        report.fault(
            Place(source.name, lines[0][0]),
            Message(
                "JSON Lines has one whole document on each line, not an array or an indented object",
                "JSON Lines 应每行一篇完整文档，不能是数组或缩进排版的对象",
            ),
        )
        return
    for number, line in lines:
        place = Place(source.name, number)
        try:
            # Joining files with `cat` leaves the byte-order mark of each at the start of a line.
            fields = from_json(line.lstrip("\ufeff"), allow_inf_nan=False)
            if isinstance(fields, dict):
                fields.setdefault("id", source.stem if len(lines) == 1 else f"{source.stem}-{number}")
            document = Document.model_validate(fields)
        except ValidationError as error:
            report.fault(place, _describe(error))
        except ValueError as error:
            cause = str(error).replace("line 1 ", "")
            report.fault(place, Message(f"this is not JSON ({cause})", f"不是有效的 JSON（{cause}）"))
        else:
            yield Record(document, place)


def write(documents: Iterable[Document], file: BinaryIO, report: Report) -> None:
    for document in documents:
        file.write(document.model_dump_json().encode() + b"\n")


def _describe(error: ValidationError) -> Message:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if not key:
        return Message("the line is not a JSON object", "该行不是 JSON 对象")
    if first["type"] == "missing":
        return Message(f"“{key}” is missing", f"缺少“{key}”")
    return Message(f"“{key}” is wrong ({first['msg']})", f"“{key}”有误（{first['msg']}）")
