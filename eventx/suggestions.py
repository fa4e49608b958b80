"""What a model makes of one document."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from eventx.items import Item, Kind


class RunnersUp(BaseModel):
    """What the model nearly suggested. The editor completes a person's edit from it, and finishing accepts none."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    spans: list[Item] = Field(default_factory=list, description="Spans below the threshold.")
    pending_links: list[Item] = Field(default_factory=list, description="Suggestions, once both their ends are there.")
    links: list[Item] = Field(default_factory=list, description="Links below the threshold.")
    types: dict[str, list[str]] = Field(
        default_factory=dict, description="By the id of a span, suggested or not: its likeliest types, in order."
    )


class Suggestions(BaseModel):
    """An id depends only on what its item says, so that a rejection outlives the model."""

    items: list[Item]
    runners_up: RunnersUp = Field(default_factory=RunnersUp)


class Doubt(BaseModel):
    """A gold item that a model disbelieves."""

    item: Item
    instead: Item | None = Field(description="What the model would make of it. Null if it would delete it.")
    weight: float = Field(description="From 0 to 1. It only ranks doubts.")


def suggested_span(kind: Kind, type: str, start: int, end: int, confidence: float) -> Item:
    return Item(id=f"{kind[0]}{start}-{end}", kind=kind, type=type, start=start, end=end, confidence=confidence)


def suggested_link(kind: Kind, type: str, source: Item, target: Item, confidence: float) -> Item:
    id = f"{source.id}>{target.id}:{type}"
    return Item(id=id, kind=kind, type=type, source=source.id, target=target.id, confidence=confidence)


def with_telling_ids(items: Sequence[Item]) -> list[Item]:
    """Spelt as a model spells them. A file's own, such as `e1`, could be those of a person's unrelated items."""
    ids: dict[str | None, str] = {}
    seen: Counter[str] = Counter()
    for item in sorted(items, key=lambda item: item.is_link):
        place = f"{item.kind[0]}{item.start}-{item.end}" if item.start is not None else f"record:{item.type}"
        id = f"{ids[item.source]}>{ids.get(item.target, '')}:{item.type}" if item.is_link else place
        seen[id] += 1
        ids[item.id] = id if seen[id] == 1 else f"{id}#{seen[id]}"
    return [
        own.model_copy(update={end: ids.get(getattr(own, end)) for end in ("id", "source", "target")}) for own in items
    ]
