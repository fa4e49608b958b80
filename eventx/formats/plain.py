"""Plain text: one unlabelled document a file."""

import re
from collections.abc import Iterator

from eventx.document import Document
from eventx.formats.report import Place, Record, Report
from eventx.formats.sources import Source


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves alone the separators that only Unicode counts as line ends."""
    return re.split(r"\r\n|\r|\n", text)


def read(source: Source, text: str, report: Report) -> Iterator[Record]:
    # No offsets point into the file, so line ends and blank edges can be made the same for every editor.
    body = re.sub(r"\A\s*\n", "", "\n".join(split_lines(text))).rstrip()
    yield Record(Document(id=source.stem, text=body), Place(source.name))
