"""The labels that a project may use, and how they may be combined."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from eventx.document import Layer
from eventx.items import LAYER_OF, LINK_KINDS, ItemFields, Kind
from eventx.messages import Message

MAX_LABELS_OF_A_KIND = 1_000
LABEL_NAMES: dict[Kind, Message] = {
    "mention": Message("mention type", "要素类型"),
    "event": Message("event type", "事件类型"),
    "argument": Message("role", "角色"),
    "relation": Message("relation type", "关系类型"),
}


class SchemaPart(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_serialization_defaults_required=True)


class Named(SchemaPart):
    id: str = Field(min_length=1, description="Never changes, so stored work can refer to it.")
    name: Message
    code: str = Field("", description="Its name in files. Blank means its id.")
    merged: list[str] = Field(
        default_factory=list, description="Ids that stored work may still have, and that now mean this."
    )

    @property
    def file_name(self) -> str:
        return self.code or self.id


class LabelType(Named):
    colour: str = Field(pattern="^#[0-9a-f]{6}$")
    key: str = Field("", pattern="^[0-9a-z]?$")
    guideline: Message | None = None
    examples: list[str] = Field(default_factory=list)


class EventType(LabelType):
    roles: list[str] = Field(default_factory=list)


class Role(LabelType):
    mention_types: list[str] = Field(default_factory=list)
    event_types: list[str] = Field(default_factory=list)


class RelationType(LabelType):
    directed: bool = True
    group: Literal["causal", "temporal"] | None = None
    sources: list[str] = Field(
        default_factory=list, description="The event or mention types that it runs from. Empty means any."
    )
    targets: list[str] = Field(default_factory=list)

    def joins(self, source: str | None, target: str | None) -> bool:
        ends = [(source, target)] if self.directed else [(source, target), (target, source)]
        return any((not self.sources or a in self.sources) and (not self.targets or b in self.targets) for a, b in ends)


class Attribute(Named):
    labels: list[str] = Field(description="The mention and event types that take it.")
    values: list[str]


class Usage(NamedTuple):
    """A label as some annotation uses it. A link comes with the types of the spans that it joins."""

    kind: Kind
    label: str
    source_type: str | None = None
    target_kind: Kind | None = None
    target_type: str | None = None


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

    @property
    def undirected_relations(self) -> set[str]:
        return {own.id for own in self.relation_types if not own.directed}

    def labels(self, kind: Kind) -> Sequence[LabelType]:
        by_kind: dict[Kind, Sequence[LabelType]] = {
            "mention": self.mention_types,
            "event": self.event_types,
            "argument": self.roles,
            "relation": self.relation_types,
        }
        return by_kind[kind]

    def label(self, kind: Kind, id: str | None) -> LabelType | None:
        return next((label for label in self.labels(kind) if label.id == id), None)

    def by_key(self, key: str) -> LabelType | None:
        """The label that `KIND:ID` means now, which after a merge is another."""
        labels = ((kind, label) for kind in LAYER_OF for label in self.labels(kind))
        return next((own for kind, own in labels if key in (f"{kind}:{id}" for id in (own.id, *own.merged))), None)

    def knows(self, usage: Usage) -> bool:
        return self.label(usage.kind, usage.label) is not None

    def allows(self, usage: Usage) -> bool:
        label = self.label(usage.kind, usage.label)
        if isinstance(label, RelationType):
            return usage.source_type is None or label.joins(usage.source_type, usage.target_type)
        if isinstance(label, Role):
            event_type = self.label("event", usage.source_type)
            fillers = label.event_types if usage.target_kind == "event" else label.mention_types
            has_role = isinstance(event_type, EventType) and label.id in event_type.roles
            return has_role and (usage.target_type is None or usage.target_type in fillers)
        return label is not None

    def structure(self) -> str:
        """All that a model depends on: neither names, colours, keys nor order."""
        fields = {"id", "merged", "roles", "mention_types", "event_types", "directed", "sources", "targets"}
        labels = (kind + label.model_dump_json(include=fields) for kind in LAYER_OF for label in self.labels(kind))
        return hashlib.sha256("".join(sorted(labels)).encode()).hexdigest()


def usage_tuples(items: Sequence[ItemFields]) -> list[tuple[Any, ...]]:
    """The fields of each item's `Usage`, which are quicker to make. For items that pass `integrity.item_faults`."""
    spans: dict[str | None, tuple[Kind | None, str | None]] = {
        item["id"]: (item["kind"], item["type"]) for item in items
    }
    spans[None] = None, None
    return [
        (item["kind"], item["type"], spans[item["source"]][1], *spans[item.get("target")])
        if item["kind"] in LINK_KINDS
        else (item["kind"], item["type"])
        for item in items
    ]


def usages(items: Sequence[ItemFields]) -> list[Usage]:
    """Each once, in the order of first use."""
    return [Usage(*own) for own in dict.fromkeys(usage_tuples(items))]


def describe_misuse(schema: Schema, usage: Usage) -> Message:
    if not schema.knows(usage):
        what = LABEL_NAMES[usage.kind]
        return Message(f"the schema has no {what.en} “{usage.label}”", f"标注体系中没有{what.zh}“{usage.label}”")
    source, target = usage.source_type, usage.target_type
    if usage.kind == "relation":
        return Message(
            f"the schema does not let {usage.label} run from {source} to {target}",
            f"标注体系不允许 {usage.label} 从 {source} 连到 {target}",
        )
    return Message(
        f"the schema does not let {target or 'a value'} be the {usage.label} of {source}",
        f"标注体系不允许 {target or '取值'} 充当 {source} 的 {usage.label}",
    )


def preset_names() -> Iterable[str]:
    return sorted(file.name.removesuffix(".json") for file in files("eventx").joinpath("presets").iterdir())


def load_preset(name: str) -> Schema:
    return Schema.model_validate_json(files("eventx").joinpath("presets", f"{name}.json").read_bytes())
