"""The names that CEC's XML gives to things, and its lists of ids."""

import re
from typing import NamedTuple

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# Each mention tag, with the letters of the roles that it can play, likeliest first.
MENTION_TAGS = {"Time": "t", "Location": "l", "Participant": "so", "Object": "os", "Means": "m"}
ROLE_OF_LETTER = {"t": "time", "l": "location", "s": "subject", "o": "object", "m": "means"}
META_OF_TAG = {"Title": "title", "ReportTime": "report_time"}
LOOSE_TEXT = "byline"  # the key of text that stands in Body itself

# An event's own `type` only marks it as speech or thought; the type of its Denoter is the real one.
EVENT_CLASS = "class"

# A mention serves the event that it stands in, whatever its ids say, unless it has this attribute.
EXACT_IDS = "ids"

RELATION_ENDS = {
    "Causal": ("cause_eid", "effect_eid"),
    "Follow": ("bevent_eid", "aevent_eid"),
    "Accompany": ("accompanya_eid", "accompanyb_eid"),
    "Concurrency": ("concurrencya_eid", "concurrencyb_eid"),
    "Thoughtcontent": ("thoughtevent_eid", "thoughtcontent_eids"),
    "Composite": ("fevent_eid", "sevent_eids"),
}
OTHER_RELATION_ENDS = ("source_eid", "target_eid")

REFERENCE = re.compile(r"([a-z]?)(\d{1,6})(?:[-–—~～][a-z]?(\d{1,6}))?([a-z]?)\W*")


class Reference(NamedTuple):
    letter: str
    numbers: range


def parse_references(value: str) -> tuple[list[Reference], list[str]]:
    """Read a list such as "s2,o4-o6". Returns its references, and the parts that are none."""
    references, unreadable = [], []
    for part in re.split(r"[,，、;；\s]+", re.sub(r"\s*-\s*", "-", value.strip().lower())):
        if match := REFERENCE.fullmatch(part):
            letter, first, last, letter_after = match.groups()
            numbers = sorted((int(first), int(last or first)))
            references.append(Reference(letter or letter_after, range(numbers[0], numbers[1] + 1)))
        elif part:
            unreadable.append(part)
    return references, unreadable if references or unreadable else [value]


def format_references(letter: str, numbers: list[int], *, ranges: bool = False) -> str:
    ordered = sorted(set(numbers))
    if ranges and len(ordered) > 1 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{letter}{ordered[0]}-{letter}{ordered[-1]}"
    return ",".join(f"{letter}{number}" for number in ordered)
