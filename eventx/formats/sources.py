"""A file to read, as bytes or as text, without holding it all in memory."""

import io
import shutil
import string
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

import chardet

from eventx.formats.report import UnreadableError
from eventx.messages import Message
from eventx.schema import Schema

MAX_FILE_BYTES = 4 * 1024**3
MAX_BYTES_READ_WHOLE = 64 * 1024**2  # of one line, or of a file that is one document
SAMPLE_BYTES = 64 * 1024
# With Windows-1252 among them, a little GBK in much ASCII would be read as that.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
PRINTABLE_ASCII = string.printable.encode()  # says nothing about the encoding, however much of it comes first

TOO_LONG = Message(
    "one document or line is over the limit of 64 MB; split it", "单篇文档或单行超过 64 MB 的上限，请拆分"
)


@dataclass
class Source:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    path: Path | None = None  # unless it is in a zip
    named_by_user: bool = False
    partner: "Source | None" = None  # the text of a brat annotation
    conf: Schema | None = None  # and its collection's configuration
    _open: IO[bytes] | None = None

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def position(self) -> int:
        """How far reading has got, in bytes."""
        return self._open.tell() if self._open and not self._open.closed else 0

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        if self.size > MAX_FILE_BYTES:
            raise UnreadableError(
                Message("the file is over the limit of 4 GB; split it", "文件超过 4 GB 的上限，请拆分")
            )
        try:
            with self.opener() as self._open:
                yield self._open
        except UnicodeError as error:
            raise UnreadableError(
                Message(
                    "the file is not text, or mixes encodings; save it as UTF-8",
                    "不是文本文件，或混用了多种编码，请另存为 UTF-8",
                )
            ) from error
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise UnreadableError(Message(f"it cannot be read ({error})", f"无法读取（{error}）")) from error

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Going back within a zip's member would unpack it again from its start."""
        with self.binary() as file:
            if self.path:
                yield file
                return
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy

    @contextmanager
    def text(self, errors: str = "strict") -> Iterator[IO[str]]:
        """With its line ends as they are, and no byte-order mark."""
        encoding = self._encoding
        with self.binary() as file:
            stream = io.TextIOWrapper(file, encoding, errors, newline="")
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """With their ends. Unlike `str.splitlines`, it leaves alone what only Unicode counts as one."""
        with self.text(errors) as stream:
            for line in iter(partial(stream.readline, MAX_BYTES_READ_WHOLE), ""):
                if len(line) == MAX_BYTES_READ_WHOLE:
                    raise UnreadableError(TOO_LONG)
                yield line

    def opening(self) -> str:
        """To tell the format by."""
        with self.text("replace") as stream:
            return stream.read(SAMPLE_BYTES)

    def read_text(self) -> str:
        if self.size > MAX_BYTES_READ_WHOLE:
            raise UnreadableError(TOO_LONG)
        with self.text() as stream:
            return stream.read()

    @cached_property
    def _encoding(self) -> str:
        with self.binary() as file:
            chunks = (chunk.lstrip(PRINTABLE_ASCII) for chunk in iter(partial(file.read, SAMPLE_BYTES), b""))
            return encoding_of(next(filter(None, chunks), b"") + file.read(SAMPLE_BYTES))


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding=None)["encoding"] or "utf-8"
