"""A text and its annotation, exactly as one line of the `jsonl` format holds them."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import partial
from operator import is_
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from eventx.messages import Message

T = TypeVar("T")
Omissible = Annotated[T | None, Field(exclude_if=partial(is_, None))]

Name = Annotated[str, Field(min_length=1)]

MAX_CHARACTERS = 200_000


class Layer(StrEnum):
    MENTIONS = "mentions"
    EVENTS = "events"
    ARGUMENTS = "arguments"
    RELATIONS = "relations"


SPAN_LAYERS = (Layer.MENTIONS, Layer.EVENTS)
LINK_LAYERS = (Layer.ARGUMENTS, Layer.RELATIONS)
LAYER_NAMES = {
    Layer.MENTIONS: Message("mentions", "要素"),
    Layer.EVENTS: Message("events", "事件"),
    Layer.ARGUMENTS: Message("arguments", "论元"),
    Layer.RELATIONS: Message("relations", "关系"),
}


class Value(BaseModel):
    """Keeps the keys that it does not know, so that a round trip loses nothing."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)


class Span(Value):
    """Offsets count Unicode code points, end exclusive."""

    start: int
    end: int
    fragments: Omissible[list[Any]] = None


class Label(Value):
    attributes: Omissible[dict[str, JsonValue]] = None
    confidence: Omissible[float] = None


class Typed(Value):
    id: Name
    type: Name


class Mention(Label, Span, Typed):
    pass


class Argument(Label):
    """Names one of a mention, an event, or a value that is not in the text."""

    role: Name
    mention: Omissible[str] = None
    event: Omissible[str] = None
    value: Omissible[JsonValue] = None

    @property
    def target(self) -> str | None:
        return self.event if self.mention is None else self.mention


class Event(Label, Typed):
    trigger: Span | None = None
    arguments: Omissible[list[Argument]] = None
    extent: Omissible[Span] = None


class Relation(Label):
    type: Name
    source: str
    target: str


class Document(Value):
    """A layer that is None is not labelled; an empty one says that there are none."""

    id: str
    text: str
    meta: Omissible[dict[str, JsonValue]] = None
    mentions: Omissible[list[Mention]] = None
    events: Omissible[list[Event]] = None
    relations: Omissible[list[Relation]] = None
    sentences: Omissible[list[Span]] = None

    @property
    def layers(self) -> list[Layer]:
        arguments = None if self.events is None else [event.arguments for event in self.events]
        return layers_covered(self.mentions, arguments, self.relations)

    def unlabelled(self) -> "Document":
        return self.model_copy(update={"mentions": None, "events": None, "relations": None})


def layers_covered(mentions: object, arguments_by_event: Sequence[object] | None, relations: object) -> list[Layer]:
    covered = {
        Layer.MENTIONS: mentions is not None,
        Layer.EVENTS: arguments_by_event is not None,
        Layer.ARGUMENTS: arguments_by_event is not None
        and (not arguments_by_event or any(own is not None for own in arguments_by_event)),
        Layer.RELATIONS: relations is not None,
    }
    return [layer for layer, is_covered in covered.items() if is_covered]


def has_spans(layers: Collection[str]) -> bool:
    return any(layer in layers for layer in SPAN_LAYERS)
