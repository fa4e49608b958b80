"""BIO tags as a view of typed spans."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

OUTSIDE = "O"
SYNONYMS = {"L": "E", "U": "S"}  # of BILOU


class TypedSpan(NamedTuple):
    start: int
    end: int
    type: str


def to_tags(length: int, spans: Iterable[TypedSpan]) -> tuple[list[str], list[TypedSpan]]:
    """A tag for each position, and the spans that did not fit because an earlier one overlaps them."""
    tags, unfitted = [OUTSIDE] * length, []
    for span in spans:
        if any(tag != OUTSIDE for tag in tags[span.start : span.end]):
            unfitted.append(span)
        else:
            tags[span.start : span.end] = [f"B-{span.type}"] + [f"I-{span.type}"] * (span.end - span.start - 1)
    return tags, unfitted


def in_scheme(tags: list[str], scheme: Literal["bio", "bmes", "bioes"]) -> list[str]:
    """From BIO."""
    if scheme == "bio":
        return tags
    going_on, ending = {"B": "B", "I": "M" if scheme == "bmes" else "I"}, {"B": "S", "I": "E"}
    return [
        tag if tag == OUTSIDE else (going_on if after[0] == "I" else ending)[tag[0]] + tag[1:]
        for tag, after in pairwise([*tags, OUTSIDE])
    ]


def from_tags(tags: Sequence[str]) -> list[TypedSpan]:
    """Reads BIO, BMES and BIOES. An inside tag that continues nothing starts a span."""
    spans: list[TypedSpan] = []
    is_open = False
    for position, tag in enumerate(tags):
        prefix, label = SYNONYMS.get(tag[0], tag[0].upper()), tag[2:]
        if prefix in "IME" and is_open and spans[-1].type == label:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif prefix != OUTSIDE:
            spans.append(TypedSpan(position, position + 1, label))
        is_open = prefix in "BIM"
    return spans
