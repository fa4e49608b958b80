"""Write documents in a named format. The output appears whole or not at all."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from eventx.document import Document
from eventx.formats import bio, jsonl
from eventx.formats.cec import writer as cec
from eventx.formats.report import Place, Report
from eventx.messages import EventXError, Message

MAX_STEM_BYTES = 200
NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')


@dataclass(frozen=True)
class Format:
    suffix: str
    write_all: Callable[[Iterable[Document], BinaryIO, Report], None]


def _zip_files(
    write_one: Callable[[Document, Report], bytes],
    suffix: str,
    documents: Iterable[Document],
    file: BinaryIO,
    report: Report,
) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for stem, document in _with_file_stems(documents, report):
            archive.writestr(stem + suffix, write_one(document, report))


FORMATS = {
    "jsonl": Format(".jsonl", jsonl.write),
    "cec": Format(".zip", partial(_zip_files, cec.write, ".xml")),
    "bio": Format(".bio", bio.write),
}


def write_documents(documents: Iterable[Document], format_name: str, path: str | Path) -> Report:
    """A format with a file for each document fills a new folder, or a zip if `path` ends in .zip."""
    chosen, report, path = FORMATS[format_name], Report(), Path(path)
    is_folder = chosen.suffix == ".zip" and path.suffix.lower() != ".zip"
    if path.exists() and (path.is_dir() != is_folder or (is_folder and any(path.iterdir()))):
        raise EventXError(
            Message(f"{path} is in the way. Name a new file or folder.", f"{path} 已存在，请指定新的文件或文件夹。")
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not (path.is_file() or path.is_dir()):
        with path.open("wb") as stream:  # a pipe or a device, which must not be replaced
            chosen.write_all(documents, stream, report)
        return report
    with TemporaryDirectory(dir=path.resolve().parent, prefix=".eventx-") as scratch:
        written = Path(scratch, "file")
        with written.open("wb") as file:
            chosen.write_all(documents, file, report)
        if is_folder:
            with zipfile.ZipFile(written) as archive:
                (written := Path(scratch, "folder")).mkdir()
                archive.extractall(written)
        written.replace(path.resolve())
    return report


def _with_file_stems(documents: Iterable[Document], report: Report) -> Iterator[tuple[str, Document]]:
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        stem = NOT_IN_FILE_NAMES.sub("_", document.id).encode()[:MAX_STEM_BYTES].decode(errors="ignore") or "_"
        while stem.casefold() in taken:
            stem += f"-{number}"
        taken.add(stem.casefold())
        if stem != document.id:
            report.note(Place(document.id), Message(f"its file is named {stem}", f"文件名已改为 {stem}"))
        yield stem, document
