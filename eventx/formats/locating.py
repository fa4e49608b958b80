"""Checking a file's offsets against the words that it gives beside them."""

from eventx.formats.report import Place, Report, UnreadableError
from eventx.messages import Message


def nearest(text: str, words: str, near: int) -> int | None:
    """Where the words start, in the place nearest to an offset."""
    near = min(max(near, 0), len(text))
    found = [start for start in (text.find(words, near), text.rfind(words, 0, near + len(words))) if start >= 0]
    return min(found, key=lambda start: abs(start - near), default=None) if words else None


def locate(text: str, words: str, start: int, place: Place, report: Report) -> tuple[int, int]:
    """Tools that count in UTF-16 units, or count a line end as one character, drift. The words then decide."""
    found = nearest(text, words, start)
    if found is None:
        raise UnreadableError(Message(f"“{words[:40]}” is not in the text", f"正文中没有“{words[:40]}”"), place.line)
    if found != start:
        report.note(
            place,
            Message(
                f"“{words[:40]}” is not at {start}, and was taken from {found}, where it is nearest",
                f"“{words[:40]}”不在位置 {start}，已按最近的位置 {found} 读入",
            ),
        )
    return found, found + len(words)
