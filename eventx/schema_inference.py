"""Work out a schema from the labels that documents use."""

from collections.abc import Collection, Iterable
from typing import Any

from eventx.document import Document
from eventx.items import flatten
from eventx.messages import Message
from eventx.schema import EventType, LabelType, RelationType, Role, Schema, Usage, load_preset, preset_names, usages

COLOURS = ("#dc2626", "#2563eb", "#16a34a", "#d97706", "#9333ea", "#0891b2", "#db2777", "#65a30d", "#64748b")
KEYS = "1234567890qwertyuiop"


def infer_schema(documents: Iterable[Document]) -> Schema:
    return extend_schema(Schema(), dict.fromkeys(usage for d in documents for usage in usages(flatten(d))))


def extend_schema(schema: Schema, used: Collection[Usage]) -> Schema:
    """A copy that allows all of `used`. A blank one starts from a preset, if the labels are mostly a preset's."""
    extended = (_likeliest_preset(used) if schema.is_blank else schema).model_copy(deep=True)
    for usage in sorted(used, key=lambda usage: usage.kind == "argument"):
        if not extended.knows(usage):
            _add_label(extended, usage)
        if not extended.allows(usage):
            _permit_role(extended, usage)
    return extended


def _likeliest_preset(used: Collection[Usage]) -> Schema:
    labels = {Usage(usage.kind, usage.label) for usage in used}
    for preset in map(load_preset, preset_names()):
        if sum(map(preset.knows, labels)) > 0.75 * len(labels):
            return preset
    return Schema()


def _add_label(schema: Schema, usage: Usage) -> None:
    spans = [*schema.mention_types, *schema.event_types]
    peers = spans if usage.kind in ("mention", "event") else schema.labels(usage.kind)
    taken = {label.key for label in peers}
    fields: dict[str, Any] = {
        "id": usage.label,
        "name": Message.verbatim(usage.label),
        "colour": COLOURS[len(peers) % len(COLOURS)],
        "key": next((key for key in KEYS if key not in taken), ""),
    }
    match usage.kind:
        case "mention":
            schema.mention_types.append(LabelType(**fields))
        case "event":
            schema.event_types.append(EventType(**fields))
        case "argument":
            schema.roles.append(Role(**fields))
        case "relation":
            # A preset knows what a label alone does not tell, such as whether the relation has a direction.
            known = (r for name in preset_names() for r in load_preset(name).relation_types if r.id == usage.label)
            relation = next(known, RelationType(**fields))
            schema.relation_types.append(relation.model_copy(update={"key": fields["key"]}))


def _permit_role(schema: Schema, usage: Usage) -> None:
    role = next(role for role in schema.roles if role.id == usage.label)
    event_type = next(event_type for event_type in schema.event_types if event_type.id == usage.event_type)
    fillers = role.event_types if usage.filler_kind == "event" else role.mention_types
    if role.id not in event_type.roles:
        event_type.roles.append(role.id)
    if usage.filler_type is not None and usage.filler_type not in fillers:
        fillers.append(usage.filler_type)
