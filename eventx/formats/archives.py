"""The files in a path, which may be a file, a folder or a zip."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from eventx.formats.report import Place, Report, UnreadableError
from eventx.formats.sources import Source, encoding_of
from eventx.messages import Message

MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_OFFICE_BYTES = 1024**3  # unpacked; a workbook's strings are held in memory
MAX_ZIP_FILES = 500_000
MAX_ZIP_DEPTH = 2
SYSTEM_LITTER = re.compile(
    r"(^|/)(__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\.git|~\$[^/]*|\._[^/]*|\.stats_cache)(/|$)"
)
LEAVES_THE_ZIP = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
UTF8_NAME_FLAG = 0x800


@contextmanager
def open_sources(paths: Iterable[Path], report: Report, shown_from: Path | None = None) -> Iterator[list[Source]]:
    """`shown_from` is a folder that messages should leave out of file names."""
    with ExitStack() as open_zips:
        unpacker, sources = _Unpacker(open_zips, report), []
        for path in paths:
            for file in _files_under(path) if path.is_dir() else [path]:
                name = file_name(file.relative_to(shown_from) if shown_from else file)
                if file.is_file():
                    sources += unpacker.unpack(on_disk(file, name, named_by_user=file == path))
                else:
                    report.fault(Place(name), Message("there is no such file", "文件不存在"))
        yield sources


def on_disk(file: Path, name: str, *, named_by_user: bool = False) -> Source:
    return Source(name, file.stat().st_size, lambda: file.open("rb"), file, named_by_user)


def file_name(path: Path) -> str:
    """Unzipping on Linux leaves GBK names as bytes, which Python holds as surrogates."""
    return "/".join(part if part.isprintable() else _decoded(os.fsencode(part)) for part in path.as_posix().split("/"))


def open_zip(file: IO[bytes], room: int = MAX_OFFICE_BYTES) -> zipfile.ZipFile:
    """zipfile stops each member at its stated size, so the statements can be trusted."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError, OSError, ValueError) as error:
        raise UnreadableError(
            Message(f"the file is damaged, or has a password ({error})", f"文件已损坏或设有密码（{error}）")
        ) from error
    members = archive.infolist()
    if len(members) > MAX_ZIP_FILES or sum(member.file_size for member in members) > room:
        raise UnreadableError(
            Message(
                f"it unpacks to more than the limit of 4 GB (1 GB for Office) or {MAX_ZIP_FILES:,} files; split it",
                f"解压后超过 4 GB（Office 文件为 1 GB）或 {MAX_ZIP_FILES:,} 个文件的上限，请拆分",
            )
        )
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError(
            Message("the zip has a password; make it again without one", "压缩包设有密码，请去掉密码后重新压缩")
        )
    return archive


class _Unpacker:
    """One limit holds for all the zips together, and for those within them."""

    def __init__(self, open_zips: ExitStack, report: Report) -> None:
        self._open_zips, self._report, self._room = open_zips, report, MAX_UNPACKED_BYTES

    def unpack(self, source: Source, depth: int = 1) -> list[Source]:
        if source.suffix != ".zip":
            return [source]
        try:
            members = self._members(source, depth)
        except UnreadableError as error:
            self._report.fault(Place(source.name), error.message)
            return []
        return [own for member in members for own in self.unpack(member, depth + 1)]

    def _members(self, source: Source, depth: int) -> list[Source]:
        if depth > MAX_ZIP_DEPTH:
            raise UnreadableError(
                Message("zips are nested more than two deep; unpack them", "压缩包嵌套超过两层，请先解压")
            )
        archive = self._open_zips.enter_context(open_zip(self._open_zips.enter_context(source.seekable()), self._room))
        files = [member for member in archive.infolist() if not member.filename.endswith("/")]
        # One short name is too little to tell an encoding by.
        encoding = encoding_of(b"\n".join(map(_raw_name, files)))
        members = {
            (_raw_name(own).decode(encoding, errors="replace") or own.filename).replace("\\", "/"): own for own in files
        }
        if len(members) < len(files):
            raise UnreadableError(Message("the zip holds two files of the same name", "压缩包内有同名文件"))
        if outside := next(filter(LEAVES_THE_ZIP.search, members), None):
            raise UnreadableError(Message(f"the path {outside} leaves the zip", f"路径 {outside} 指向压缩包之外"))
        self._room -= sum(member.file_size for member in files)
        return [
            Source(f"{source.name}/{name}", member.file_size, partial(archive.open, member))
            for name, member in sorted(members.items())
            if not SYSTEM_LITTER.search(name)
        ]


def _files_under(folder: Path) -> list[Path]:
    found = (
        file
        for file in folder.rglob("*")
        if not SYSTEM_LITTER.search(PurePosixPath(file.relative_to(folder)).as_posix())
    )
    return sorted(file for file in found if file.is_file())


def _raw_name(member: zipfile.ZipInfo) -> bytes:
    """Empty, unless zipfile has read as cp437 what Chinese Windows wrote as GBK, or macOS as UTF-8."""
    is_decoded = (
        member.flag_bits & UTF8_NAME_FLAG or member.filename != member.orig_filename or member.filename.isascii()
    )
    return b"" if is_decoded else member.filename.encode("cp437")


def _decoded(name: bytes) -> str:
    return name.decode(encoding_of(name), errors="replace")
