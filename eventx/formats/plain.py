"""Plain text: an unlabelled document a file, or a line."""

import re
from collections.abc import Iterator

from eventx.formats.contexts import Reading
from eventx.formats.record import Record
from eventx.formats.report import Place
from eventx.formats.sources import Source

LINE_END = re.compile(r"\r\n|\r|\n")


def read(source: Source, reading: Reading) -> Iterator[Record]:
    if not reading.options.by_line:
        yield Record(source.stem, tidy_text(source.read_text()), place=Place(source.name))
        return
    lines = ((number, line.rstrip().removeprefix("\ufeff")) for number, line in enumerate(source.lines(), 1))
    for count, (number, line) in enumerate(((number, line) for number, line in lines if line.strip()), 1):
        yield Record(f"{source.stem}-{count}", line, place=Place(source.name, number))


def tidy_text(text: str) -> str:
    """Where no offsets point into a text, its line ends and blank edges can be made the same for every editor."""
    return re.sub(r"\A\s*\n", "", LINE_END.sub("\n", text)).rstrip()
