"""EventX's own format, which loses nothing: one document a line."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, BinaryIO, NotRequired, Union, get_args, get_origin

from pydantic import TypeAdapter, with_config
from typing_extensions import TypedDict

from eventx.document import Document, Value
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.entries import write_lines
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.formats.tables.columns import choose_key
from eventx.messages import Message
from eventx.versions import too_new

FORMAT = 1
FORMAT_KEY = "eventx_format"  # a document without it is in format 1


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    if isinstance(entry, dict):
        if (found := entry.get(FORMAT_KEY, FORMAT)) != FORMAT:
            raise UnreadableError(too_new(Message("the document", "该文档"), found, FORMAT))
        entry.setdefault("id", bare.id)
        if key := choose_key(entry, reading):
            entry["text"] = entry.pop(key)
    return Record.of_fields(_checker().validate_python(entry), bare.place)


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    write_lines((record.fields() for record in records), file)


@cache
def _checker() -> TypeAdapter[dict[str, Any]]:
    """It checks as `Document` does, and gives dicts: making objects would take most of an import's time."""
    return TypeAdapter(_with_dicts(Document))


def _with_dicts(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return reduce(or_, map(_with_dicts, arguments))
    if origin is list:
        return GenericAlias(list, _with_dicts(arguments[0]))
    if not (isinstance(annotation, type) and issubclass(annotation, Value)):
        return annotation
    fields = {}
    for name, field in annotation.model_fields.items():
        own = Annotated[_with_dicts(field.annotation), None, *field.metadata]  # type: ignore[valid-type]
        fields[name] = own if field.is_required() else NotRequired[own]
    return with_config(annotation.model_config)(TypedDict(annotation.__name__, fields))  # type: ignore[operator]
