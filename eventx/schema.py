"""The labels that a project may use, and how they may be combined."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from eventx.document import Layer
from eventx.items import LAYER_OF, Item, Kind
from eventx.messages import Message


class SchemaPart(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_serialization_defaults_required=True)


class LabelType(SchemaPart):
    id: str = Field(description="Never changes, so stored work can refer to it.")
    name: Message
    colour: str = Field(pattern="^#[0-9a-f]{6}$")
    key: str = Field("", max_length=1)
    guideline: Message | None = None


class EventType(LabelType):
    roles: list[str] = Field(default_factory=list)


class Role(LabelType):
    mention_types: list[str] = Field(default_factory=list)
    event_types: list[str] = Field(default_factory=list)


class RelationType(LabelType):
    directed: bool = True
    group: Literal["causal", "temporal"] | None = None


class Attribute(SchemaPart):
    id: str
    name: Message
    labels: list[str] = Field(description="The mention and event types that take it.")
    values: list[str]


class Usage(NamedTuple):
    """A label as some annotation uses it; a role comes with the event and the filler that it joins."""

    kind: Kind
    label: str
    event_type: str | None = None
    filler_kind: Kind | None = None
    filler_type: str | None = None


class Schema(SchemaPart):
    mention_types: list[LabelType] = Field(default_factory=list)
    event_types: list[EventType] = Field(default_factory=list)
    roles: list[Role] = Field(default_factory=list)
    relation_types: list[RelationType] = Field(default_factory=list)
    attributes: list[Attribute] = Field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        return not (self.mention_types or self.event_types or self.relation_types)

    @property
    def layers(self) -> list[Layer]:
        """Those that it has labels for, and so those that a person can be asked to label."""
        return [layer for kind, layer in LAYER_OF.items() if self.labels(kind)]

    def labels(self, kind: Kind) -> Sequence[LabelType]:
        by_kind: dict[Kind, Sequence[LabelType]] = {
            "mention": self.mention_types,
            "event": self.event_types,
            "argument": self.roles,
            "relation": self.relation_types,
        }
        return by_kind[kind]

    def knows(self, usage: Usage) -> bool:
        return any(label.id == usage.label for label in self.labels(usage.kind))

    def allows(self, usage: Usage) -> bool:
        if usage.kind != "argument":
            return self.knows(usage)
        role = next((role for role in self.roles if role.id == usage.label), None)
        if role is None or not any(e.id == usage.event_type and role.id in e.roles for e in self.event_types):
            return False
        fillers = role.event_types if usage.filler_kind == "event" else role.mention_types
        return usage.filler_type is None or usage.filler_type in fillers


def usages(items: Sequence[Item]) -> Iterator[Usage]:
    """Of items that pass `integrity.item_faults`."""
    spans: dict[str | None, Item] = {item.id: item for item in items if not item.is_link}
    for item in items:
        if item.kind != "argument":
            yield Usage(item.kind, item.type)
        elif filler := spans.get(item.target):
            yield Usage(item.kind, item.type, spans[item.source].type, filler.kind, filler.type)
        else:
            yield Usage(item.kind, item.type, spans[item.source].type)


def describe_misuse(schema: Schema, usage: Usage) -> Message:
    if not schema.knows(usage):
        what = {
            "mention": Message("mention type", "要素类型"),
            "event": Message("event type", "事件类型"),
            "argument": Message("role", "角色"),
            "relation": Message("relation type", "关系类型"),
        }[usage.kind]
        return Message(f"the schema has no {what.en} “{usage.label}”", f"标注体系中没有{what.zh}“{usage.label}”")
    return Message(
        f"the schema does not let {usage.filler_type or 'a value'} be the {usage.label} of {usage.event_type}",
        f"标注体系不允许 {usage.filler_type or '取值'} 充当 {usage.event_type} 的 {usage.label}",
    )


def preset_names() -> Iterable[str]:
    return sorted(file.name.removesuffix(".json") for file in files("eventx").joinpath("presets").iterdir())


def load_preset(name: str) -> Schema:
    return Schema.model_validate_json(files("eventx").joinpath("presets", f"{name}.json").read_bytes())
