"""Work out a schema from the labels that documents use."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from importlib.resources import files
from typing import Any

from eventx.document import Document
from eventx.items import LINK_KINDS, SPAN_KINDS, ItemFields, Kind, as_fields, flatten
from eventx.messages import Message
from eventx.schema import (
    Attribute,
    EventType,
    LabelType,
    RelationType,
    Role,
    Schema,
    Usage,
    load_preset,
    preset_names,
    usages,
)

# The schema page reads it too. No key in it looks like another.
NEW_LABELS = json.loads(files("eventx").joinpath("new_labels.json").read_bytes())
SHARE_OF_A_PRESETS = 0.75
MOST_VALUES_OF_A_CHOICE = 50
FLAG_VALUE = "true"

AttributeUsage = tuple[str, str, str]  # the type of the span, the attribute, and its value


def infer_schema(documents: Iterable[Document]) -> Schema:
    return extend_schema(
        Schema(), dict.fromkeys(usage for own in documents for usage in usages(as_fields(flatten(own))))
    )


def extend_schema(schema: Schema, used: Collection[Usage]) -> Schema:
    """A copy that allows all of `used`."""
    extended = starting_point(schema, used).model_copy(deep=True)
    # The editor offers a relation between mentions only if the schema names them.
    of_mentions = {
        own.label for own in used if own.kind == "relation" and _has_a_mention(own, used) and not extended.knows(own)
    }
    for usage in sorted(used, key=lambda usage: usage.kind in LINK_KINDS):
        if not extended.knows(usage):
            label = add_label(extended, usage.kind, usage.label)
            if isinstance(label, RelationType) and label.id in of_mentions and extended.event_types:
                label.sources, label.targets = [usage.source_type or ""], [usage.target_type or ""]
        if not extended.allows(usage):
            _permit(extended, usage)
    return extended


def attribute_usages(items: Iterable[ItemFields]) -> list[AttributeUsage]:
    """Of spans, and only those that are a choice."""
    return [
        (item["type"], name, FLAG_VALUE if value is True else value)
        for item in items
        if "attributes" in item and item["kind"] in SPAN_KINDS
        for name, value in item["attributes"].items()
        if value is True or (isinstance(value, str) and value and name.strip())
    ]


def add_attributes(schema: Schema, used: Iterable[AttributeUsage]) -> Schema:
    """A copy with those that it lacks. One with very many values is free text: items keep it, but no menu offers it."""
    extended, by_name = schema.model_copy(deep=True), defaultdict(list)
    for label, name, value in used:
        if not any(name in (own.id, *own.merged) and label in own.labels for own in schema.attributes):
            by_name[name].append((label, value))
    for name, pairs in by_name.items():
        labels, values = (list(dict.fromkeys(column)) for column in zip(*pairs, strict=True))
        if len(values) <= MOST_VALUES_OF_A_CHOICE:
            extended.attributes.append(Attribute(id=name, name=Message.verbatim(name), labels=labels, values=values))
    return extended


def add_label(schema: Schema, kind: Kind, id: str) -> LabelType:
    """With the next colour and the next free key."""
    peers = sharing_keys(schema, kind)
    fields: dict[str, Any] = {
        "id": id,
        "name": Message.verbatim(id),
        "colour": NEW_LABELS["colours"][len(peers) % len(NEW_LABELS["colours"])],
        "key": free_key(peers),
    }
    match kind:
        case "mention":
            schema.mention_types.append(LabelType(**fields))
        case "event":
            schema.event_types.append(EventType(**fields))
        case "argument":
            schema.roles.append(Role(**fields))
        case "relation":
            # CEC's preset knows what a label alone does not tell, such as whether the relation has a direction.
            plain = RelationType(**fields, group="causal" if id.lower() in NEW_LABELS["causal_names"] else None)
            known = next((own for own in load_preset("cec").relation_types if own.id == id), plain)
            schema.relation_types.append(known.model_copy(update={"key": fields["key"]}))
    return schema.labels(kind)[-1]


def sharing_keys(schema: Schema, kind: Kind) -> Sequence[LabelType]:
    return [*schema.event_types, *schema.mention_types] if kind in SPAN_KINDS else schema.labels(kind)


def free_key(peers: Iterable[LabelType]) -> str:
    taken = {label.key for label in peers}
    return next((key for key in NEW_LABELS["keys"] if key not in taken), "")


def starting_point(schema: Schema, used: Collection[Usage]) -> Schema:
    """For a blank schema, the preset that the labels are mostly from. Mention types alone do not tell."""
    labels = {Usage(usage.kind, usage.label) for usage in used}
    for preset in map(load_preset, preset_names()) if schema.is_blank else ():
        known = [label for label in labels if preset.label(label.kind, label.label)]
        if len(known) > SHARE_OF_A_PRESETS * len(labels) and any(label.kind == "event" for label in known):
            return preset
    return schema


def _has_a_mention(relation: Usage, used: Collection[Usage]) -> bool:
    return relation.target_kind == "mention" or Usage("event", relation.source_type or "") not in used


def _permit(schema: Schema, usage: Usage) -> None:
    label, event_type = schema.label(usage.kind, usage.label), schema.label("event", usage.source_type)
    widened: list[tuple[list[str], str | None]] = []
    if isinstance(label, RelationType):
        widened = [own for own in ((label.sources, usage.source_type), (label.targets, usage.target_type)) if own[0]]
    elif isinstance(label, Role) and isinstance(event_type, EventType):
        fillers = label.event_types if usage.target_kind == "event" else label.mention_types
        widened = [(event_type.roles, label.id), (fillers, usage.target_type)]
    for allowed, wanted in widened:
        if wanted is not None and wanted not in allowed:
            allowed.append(wanted)
