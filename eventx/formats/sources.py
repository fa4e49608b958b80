"""The files in a path, which may be a file, a folder or a zip."""

import os
import string
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import chardet

from eventx.formats.report import Place, Report
from eventx.messages import EventXError, Message

MAX_FILE_BYTES = 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_ZIP_FILES = 500_000
# With Windows-1252 among them, a little GBK in much ASCII would be read as that.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
PRINTABLE_ASCII = string.printable.encode()  # says nothing about the encoding, however much of it comes first
SYSTEM_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
UTF8_NAME_FLAG = 0x800


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    load: Callable[[], bytes]
    named_by_user: bool = False

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read_text(self) -> str:
        if self.size > MAX_FILE_BYTES:
            raise EventXError(Message("the file is over the limit of 1 GB; split it", "文件超过 1 GB 的上限，请拆分"))
        try:
            return decode(self.load())
        except UnicodeDecodeError as error:
            raise EventXError(
                Message(
                    f"the file is not text (see byte {error.start:,}); save it as UTF-8",
                    f"不是文本文件（见第 {error.start:,} 字节），请另存为 UTF-8",
                )
            ) from error
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise EventXError(Message(f"it cannot be read ({error})", f"无法读取（{error}）")) from error


def decode(data: bytes) -> str:
    guess = chardet.detect(data.lstrip(PRINTABLE_ASCII), include_encodings=ENCODINGS, no_match_encoding=None)
    return data.decode(guess["encoding"] or "utf-8").removeprefix("\ufeff")


@contextmanager
def open_sources(paths: Iterable[Path], report: Report, shown_from: Path | None = None) -> Iterator[list[Source]]:
    """`shown_from` is a folder that messages should leave out of file names."""
    with ExitStack() as open_zips:
        sources: list[Source] = []
        for path in paths:
            for file in _files_under(path) if path.is_dir() else [path]:
                name = file_name(file.relative_to(shown_from) if shown_from else file)
                if not file.is_file():
                    report.fault(Place(name), Message("there is no such file", "文件不存在"))
                elif file.suffix.lower() == ".zip":
                    sources += _zip_members(file, name, open_zips, report)
                else:
                    sources.append(Source(name, file.stat().st_size, file.read_bytes, named_by_user=file == path))
        yield sources


def file_name(path: Path) -> str:
    """Unzipping on Linux leaves GBK names as bytes, which Python holds as surrogates."""
    parts = path.as_posix().split("/")
    return "/".join(part if part.isprintable() else decode(os.fsencode(part)) for part in parts)


def _files_under(folder: Path) -> list[Path]:
    found = (file for file in folder.rglob("*") if SYSTEM_LITTER.isdisjoint(file.relative_to(folder).parts))
    return sorted(file for file in found if file.is_file())


def _zip_members(path: Path, name: str, open_zips: ExitStack, report: Report) -> list[Source]:
    try:
        archive = open_zips.enter_context(zipfile.ZipFile(path))
        members = {_member_name(member): member for member in archive.infolist() if not member.is_dir()}
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError, OSError) as error:
        report.fault(Place(name), Message(f"the zip is damaged ({error})", f"压缩包已损坏（{error}）"))
        return []
    if refusal := _refusal(archive, members):
        report.fault(Place(name), refusal)
        return []
    return [
        Source(f"{name}/{member_name}", member.file_size, partial(archive.read, member))
        for member_name, member in sorted(members.items())
        if SYSTEM_LITTER.isdisjoint(member_name.split("/"))
    ]


def _refusal(archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo]) -> Message | None:
    if len(members) > MAX_ZIP_FILES or sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
        return Message(
            f"the zip unpacks to more than the limit of 4 GB or {MAX_ZIP_FILES:,} files; split it",
            f"解压后超过 4 GB 或 {MAX_ZIP_FILES:,} 个文件的上限，请拆分",
        )
    if len(members) < sum(not member.is_dir() for member in archive.infolist()):
        return Message("the zip holds two files of the same name", "压缩包内有同名文件")
    if any(member.flag_bits & 1 for member in members.values()):
        return Message("the zip has a password; make it again without one", "压缩包设有密码，请去掉密码后重新压缩")
    return None


def _member_name(member: zipfile.ZipInfo) -> str:
    # Without the flag, zipfile has read as cp437 what Chinese Windows wrote as GBK, or macOS as UTF-8.
    is_decoded = member.flag_bits & UTF8_NAME_FLAG or member.filename != member.orig_filename
    name = member.filename if is_decoded else decode(member.filename.encode("cp437"))
    return name.replace("\\", "/")
