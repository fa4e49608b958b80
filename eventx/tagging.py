"""BIO tags as a view of typed spans."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"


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


def from_tags(tags: Sequence[str]) -> list[TypedSpan]:
    """Reads BIO, BMES and BIOES. An inside tag that continues nothing starts a span."""
    spans: list[TypedSpan] = []
    is_open = False
    for position, tag in enumerate(tags):
        prefix, label = tag[0].upper(), tag[2:]
        if prefix in "IME" and is_open and spans[-1].type == label:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif prefix != OUTSIDE:
            spans.append(TypedSpan(position, position + 1, label))
        is_open = prefix in "BIM"
    return spans
