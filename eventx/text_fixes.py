"""A correction to a text, which the labels follow."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from eventx.items import ItemFields

PLACED_KEYS = ("extent", "trigger", "fragments", "sentences")
SPAN_IN_AN_ID = re.compile(r"(?<![^>])([em])(\d+)-(\d+)")


class TextFix(NamedTuple):
    start: int
    old: str
    new: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.start + len(self.old) :]

    def reverse(self) -> "TextFix":
        return TextFix(self.start, self.new, self.old)

    def stretch(self, start: int, end: int) -> tuple[int, int]:
        """It is empty if all of its characters were deleted."""
        return self._offset(start, is_end=False), self._offset(end, is_end=True)

    def item(self, item: ItemFields) -> ItemFields:
        moved = item.copy()
        if "start" in item:
            moved["start"], moved["end"] = self.stretch(item["start"], item["end"])
        if "details" in item:
            moved["details"] = self.details(item["details"])
        return moved

    def suggestion_id(self, id: str, unchanged: Collection[str]) -> str:
        """A model's ids spell offsets. `unchanged` are the ids of a person's own spans, which stay as they are."""

        def moved(span: re.Match[str]) -> str:
            return (
                span[0]
                if span[0] in unchanged
                else "{}{}-{}".format(span[1], *self.stretch(int(span[2]), int(span[3])))
            )

        return SPAN_IN_AN_ID.sub(moved, id)

    def details(self, details: dict[str, Any]) -> dict[str, Any]:
        """Of an item or a document."""
        return {key: self._placed(value) if key in PLACED_KEYS else value for key, value in details.items()}

    def _placed(self, value: Any) -> Any:
        match value:
            case {"start": int(start), "end": int(end)}:
                return self.details(value) | dict(zip(("start", "end"), self.stretch(start, end), strict=True))
            case [int(start), int(end)]:
                return list(self.stretch(start, end))
            case dict():
                return self.details(value)
            case list():
                return [self._placed(own) for own in value]
        return value

    def _offset(self, offset: int, *, is_end: bool) -> int:
        """A span with all of the old words has all of the new. One that ends among changed ones takes them in."""
        within, growth = offset - self.start, len(self.new) - len(self.old)
        if within <= 0:
            return offset
        if within >= len(self.old):
            return offset + growth
        same_start = _shared_start(self.old, self.new)
        same_end = _shared_start(self.old[same_start:][::-1], self.new[same_start:][::-1])
        if within >= len(self.old) - same_end and not (is_end and within == same_start):
            return offset + growth
        if within <= same_start or not growth:
            return offset
        return self.start + (len(self.new) - same_end if is_end else same_start)


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
