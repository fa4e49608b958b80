"""A schema as a file of its own."""

import io
from functools import partial

from pydantic import ValidationError

from eventx.formats.brat.conf import read_conf
from eventx.formats.json.entries import describe
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.messages import EventXError, Message
from eventx.schema import Schema
from eventx.schema_editing import in_file_names

MAX_SCHEMA_BYTES = 4 * 1024**2
NO_SCHEMA = Message(
    "this is neither an exported schema nor brat's annotation.conf",
    "既不是导出的标注体系，也不是 brat 的 annotation.conf",
)


def read_schema(name: str, content: bytes) -> Schema:
    place = Place(name)
    try:
        if len(content) > MAX_SCHEMA_BYTES:
            raise UnreadableError(Message("a schema has a limit of 4 MB", "标注体系不能超过 4 MB"))
        text = Source(name, len(content), partial(io.BytesIO, content)).read_text()
        schema = Schema.model_validate_json(text) if text.lstrip().startswith("{") else read_conf(text)
    except ValidationError as error:
        raise EventXError(place.says(NO_SCHEMA + Message(": ", "：") + describe(error))) from error
    except UnreadableError as error:
        raise EventXError(place.says(error.message)) from error
    if schema.is_blank:
        raise EventXError(place.says(NO_SCHEMA))
    return schema


def write_schema(schema: Schema) -> bytes:
    return in_file_names(schema).model_dump_json(indent=1, exclude_defaults=True).encode() + b"\n"
