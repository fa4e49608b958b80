"""Write documents in a named format. The output appears whole or not at all."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast

from eventx.document import Document
from eventx.formats.contexts import WriteOptions, Writing
from eventx.formats.record import Record
from eventx.formats.report import Place, Report
from eventx.formats.spool import Spool
from eventx.messages import EventXError, Message
from eventx.schema import Schema

MAX_STEM_BYTES = 200
OPEN_STREAMS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)', re.IGNORECASE)

StreamWriter = Callable[[Iterable[Record], BinaryIO, Writing], None]
FileWriter = Callable[[Record, Writing], Mapping[str, bytes]]  # by suffix


@dataclass(frozen=True)
class Format:
    module: str
    suffix: str | None  # None if each document has files of its own
    needs_schema: bool = False

    def part(self, name: str) -> object:
        return getattr(resolve_name(f"eventx.formats.{self.module}"), name, None)


FORMATS = {
    "jsonl": Format("json.native", ".jsonl"),
    "cec": Format("cec.writer", None),
    "brat": Format("brat.writer", None, needs_schema=True),
    "bio": Format("tags.bio", ".bio"),
    "cent": Format("tags.cent", ".cent", needs_schema=True),
    "doccano": Format("json.doccano", ".jsonl", needs_schema=True),
    "label-studio": Format("json.label_studio", ".json"),
    "duee": Format("json.duee", ".json"),
    "chfinann": Format("json.chfinann", ".json", needs_schema=True),
    "csv": Format("tables.csv", ".csv", needs_schema=True),
    "xlsx": Format("tables.xlsx", ".xlsx", needs_schema=True),
}


def suffix_of(format_name: str, options: WriteOptions) -> str:
    return ".zip" if options.shares else FORMATS[format_name].suffix or ".zip"


def write_documents(documents: Iterable[Document], format_name: str, path: str | Path, **options: object) -> Report:
    """`options` are those of `WriteOptions`."""
    return write_records(map(Record.of, documents), format_name, Path(path), WriteOptions.model_validate(options))


def write_records(
    records: Iterable[Record],
    format_name: str,
    path: Path,
    options: WriteOptions,
    schemas: Callable[[], Sequence[Schema]] = tuple,
) -> Report:
    """Several files fill a new folder, or a zip if `path` ends in .zip.

    `schemas` is asked once the records have been read. Their labels are added to what it gives.
    """
    if format_name not in FORMATS:
        known = ", ".join(FORMATS)
        raise EventXError(
            Message(
                f"There is no format “{format_name}”. There are: {known}.", f"没有“{format_name}”格式，可用：{known}。"
            )
        )
    is_folder = suffix_of(format_name, options) == ".zip" and path.suffix.lower() != ".zip"
    if path.exists() and (path.is_dir() != is_folder or (is_folder and any(path.iterdir()))):
        raise EventXError(
            Message(f"{path} is in the way. Name a new file or folder.", f"{path} 已存在，请指定新的文件或文件夹。")
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.parent in OPEN_STREAMS or (path.exists() and not (path.is_file() or path.is_dir())):
        # A pipe, a device or the shell's redirection must be neither replaced nor emptied.
        with os.fdopen(os.open(path, os.O_WRONLY), "wb") as stream:
            if stream.seekable():
                stream.seek(0, os.SEEK_END)
            return _write(records, FORMATS[format_name], stream, options, schemas)
    with TemporaryDirectory(dir=path.resolve().parent, prefix=".eventx-") as scratch:
        written = Path(scratch, "file")
        with written.open("wb") as file:
            report = _write(records, FORMATS[format_name], file, options, schemas)
        if is_folder:
            with zipfile.ZipFile(written) as archive:
                (written := Path(scratch, "folder")).mkdir()
                archive.extractall(written)
        written.replace(path.resolve())
    return report


def _write(
    records: Iterable[Record],
    chosen: Format,
    file: BinaryIO,
    options: WriteOptions,
    schemas: Callable[[], Sequence[Schema]],
) -> Report:
    report, parts, schema = Report(), {"": records}, Schema()
    with ExitStack() as stack:
        if options.shares or chosen.needs_schema:
            spool = stack.enter_context(Spool(records))
            parts = spool.split(options.shares, options.seed, report) if options.shares else {"": spool.records()}
            schema = spool.used.schema_from(schemas())
        writing = Writing(options, schema, report)
        if chosen.suffix and not options.shares:
            cast(StreamWriter, chosen.part("write"))(parts[""], file, writing)
            return report
        archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
        for name, own in parts.items():
            if chosen.suffix:
                with archive.open(name + chosen.suffix, "w", force_zip64=True) as member:
                    cast(StreamWriter, chosen.part("write"))(own, cast(BinaryIO, member), writing)
            else:
                for file_name, content in _files(own, chosen, writing):
                    archive.writestr(f"{name}/{file_name}".removeprefix("/"), content)
    return report


def _files(records: Iterable[Record], chosen: Format, writing: Writing) -> Iterator[tuple[str, bytes]]:
    if callable(shared_files := chosen.part("shared_files")):
        yield from shared_files(writing).items()
    write, taken = cast(FileWriter, chosen.part("write")), set[str]()
    for number, record in enumerate(records, 1):
        stem = NOT_IN_FILE_NAMES.sub("_", record.id).encode()[:MAX_STEM_BYTES].decode(errors="ignore") or "_"
        while stem.casefold() in taken:
            stem += f"-{number}"
        taken.add(stem.casefold())
        if stem != record.id:
            writing.report.note(Place(record.id), Message(f"its file is named {stem}", f"文件名已改为 {stem}"))
        yield from ((stem + suffix, content) for suffix, content in write(record, writing).items())
