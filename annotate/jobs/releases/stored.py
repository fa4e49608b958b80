"""A release's documents, as gzipped JSON Lines in the storage."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, TypedDict

from django.core.files.storage import default_storage
from pydantic_core import from_json, to_json

from annotate.models import Release
from eventx.document import Layer
from eventx.formats.record import Record
from eventx.items import ItemFields


class Frozen(TypedDict):
    format: Literal[1]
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
    with default_storage.open(release.file) as stored, gzip.open(stored) as lines:
        yield from (document for document in map(from_json, lines) if document["split"] == split)


def as_record(document: Frozen) -> Record:
    return Record(document["name"], document["text"], document["items"], document["layers"], document["details"])
