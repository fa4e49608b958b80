"""A release's documents, as gzipped JSON Lines in the storage."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from pydantic_core import from_json, to_json

from annotate.jobs.stored_files import open_stored
from annotate.models import Release
from eventx.document import Layer
from eventx.formats.record import Record
from eventx.items import ItemFields
from eventx.messages import Message
from eventx.versions import require_known_format

FORMAT = 1


class Frozen(TypedDict):
    format: int
    name: str
    text: str
    details: dict[str, Any]
    split: str
    layers: list[Layer]
    items: list[ItemFields]
    work: int
    revision: int


def write_frozen(documents: Iterable[Frozen], path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=3) as file:
        file.writelines(to_json(document) + b"\n" for document in documents)


def read_frozen(release: Release, split: str) -> Iterator[Frozen]:
    with open_stored(release.file) as stored, gzip.open(stored) as lines:
        for document in map(from_json, lines):
            require_known_format(Message("This release", "此发布版本"), document["format"], FORMAT)
            if document["split"] == split:
                yield document


def as_record(document: Frozen) -> Record:
    return Record(document["name"], document["text"], document["items"], document["layers"], document["details"])
