"""Merging labels, combining schemas, and what a schema must be to be saved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from eventx.items import LAYER_OF, SPAN_KINDS, Kind
from eventx.messages import EventXError, Message
from eventx.schema import (
    LABEL_NAMES,
    MAX_LABELS_OF_A_KIND,
    Attribute,
    EventType,
    LabelType,
    Named,
    RelationType,
    Schema,
)
from eventx.schema_inference import free_key, sharing_keys

MAX_NAME_LENGTH = 200
FIELD_OF: dict[Kind, str] = {
    "mention": "mention_types",
    "event": "event_types",
    "argument": "roles",
    "relation": "relation_types",
}
LISTS = ("roles", "mention_types", "event_types", "sources", "targets", "labels", "values", "examples", "merged")
ATTRIBUTE = Message("attribute", "属性")

Renames = Mapping[tuple[Kind, str], str]


def merge_labels(schema: Schema, kind: Kind, old: str, into: str) -> Schema:
    """`into` is then allowed wherever either was."""
    merged = schema.model_copy(deep=True)
    source, target = merged.label(kind, old), merged.label(kind, into)
    if not source or not target or source is target:
        raise EventXError(_cannot_merge(old, into))
    _widen(target, source)
    target.merged.append(old)
    getattr(merged, FIELD_OF[kind]).remove(source)
    return _with_references(merged, {(kind, old): into})


def merge_attributes(schema: Schema, merges: Sequence[tuple[int, int]]) -> Schema:
    """Each pair is the place of one and of the one that it joins: attributes of different labels may share an id."""
    merged, gone = schema.model_copy(deep=True), {old for old, _ in merges}
    for old, into in merges:
        if into in gone or max(old, into) >= len(merged.attributes):
            raise EventXError(_cannot_merge(old, into))
        target, source = merged.attributes[into], merged.attributes[old]
        _widen(target, source)
        target.merged += [source.id] * (source.id not in (target.id, *target.merged))
    merged.attributes = [own for place, own in enumerate(merged.attributes) if place not in gone]
    return merged


def narrowed(old: Schema, new: Schema) -> set[str]:
    """The ids, those of earlier merges too, of the labels and attributes that `new` may allow in fewer places."""
    found: list[Named] = [
        own for own in old.attributes if not any(now.id == own.id and not _lost(own, now) for now in new.attributes)
    ]
    for kind in LAYER_OF:
        for label in old.labels(kind):
            now = new.label(kind, label.id)
            lost = _lost(label, now)
            if isinstance(label, EventType):
                found += (role for role in old.roles if role.id in lost)
            is_rejoined = any(
                getattr(label, own, None) != getattr(now, own, None) for own in ("sources", "targets", "directed")
            )
            if (
                not now
                or is_rejoined
                or (lost and not isinstance(label, EventType))
                or not lost.isdisjoint(label.merged)
            ):
                found.append(label)
    return {id for own in found for id in (own.id, *own.merged)}


def _lost(old: Named, new: Named | None) -> set[str]:
    fields = (field for field in LISTS if field != "examples")
    return {id for field in fields for id in getattr(old, field, ()) if id not in getattr(new, field, ())}


def tidy(schema: Schema) -> Schema:
    """Without references to labels that it does not have."""
    return _with_references(schema.model_copy(deep=True), {})


def in_file_names(schema: Schema) -> Schema:
    """As exported documents use it."""
    named = schema.model_copy(deep=True)
    renames = {(kind, label.id): label.file_name for kind in LAYER_OF for label in named.labels(kind)}
    for own in (*(label for kind in LAYER_OF for label in named.labels(kind)), *named.attributes):
        own.id, own.code, own.merged = own.file_name, "", []
    return _with_references(named, renames)


def find_label(labels: Iterable[Named], written: str) -> Named | None:
    """The one that a file means: by its name in files, by an id that it has or had, or by a name, in any case."""
    labels, folded = list(labels), written.casefold()
    matches = (
        (label for label in labels if label.file_name == written),
        (label for label in labels if written == label.id or written in label.merged),
        (
            label
            for label in labels
            if folded in (own.casefold() for own in (label.file_name, label.name.en, label.name.zh))
        ),
    )
    return next((label for group in matches for label in group), None)


def combine(schema: Schema, other: Schema) -> Schema:
    """All that either allows. Where both have a label, the first one's names, colour and key stay."""
    combined, other = schema.model_copy(deep=True), in_file_names(other)
    found = {(kind, own.id): find_label(schema.labels(kind), own.id) for kind in LAYER_OF for own in other.labels(kind)}
    renames = {key: label.id for key, label in found.items() if label}
    _rename_references(other, renames)
    for kind in LAYER_OF:
        for label in other.labels(kind):
            if known := combined.label(kind, renames.get((kind, label.id))):
                _widen(known, label)
                continue
            if label.key in {peer.key for peer in sharing_keys(combined, kind)}:
                label.key = free_key(sharing_keys(combined, kind))
            getattr(combined, FIELD_OF[kind]).append(label)
    for attribute in other.attributes:
        alike = (own for own in combined.attributes if not set(own.labels).isdisjoint(attribute.labels))
        if same := find_label(alike, attribute.id):
            _widen(same, attribute)
        else:
            combined.attributes.append(attribute)
    return tidy(combined)


def schema_faults(schema: Schema) -> Iterator[Message]:
    for kind in LAYER_OF:
        yield from _naming_faults(schema.labels(kind), LABEL_NAMES[kind])
        for key in _repeated(label.key for label in sharing_keys(schema, kind) if label.key):
            yield Message(f"Two labels have the key {key.upper()}.", f"有两个标签使用快捷键 {key.upper()}。")
    for attribute in schema.attributes:
        yield from _naming_faults([attribute], ATTRIBUTE)
    for label in (label for kind in SPAN_KINDS for label in schema.labels(kind)):
        yield from _naming_faults([own for own in schema.attributes if label.id in own.labels], ATTRIBUTE)


def _naming_faults(labels: Iterable[Named], what: Message) -> Iterator[Message]:
    labels = list(labels)
    if len(labels) > MAX_LABELS_OF_A_KIND:
        yield too_many_labels(what) + Message(".", "。")
    names = [name for label in labels for name in (label.file_name, label.name.en, label.name.zh)]
    for name in (name for name in names if not 0 < len(name.strip()) <= MAX_NAME_LENGTH):
        yield Message(
            f"Each {what.en} needs a name of 1 to {MAX_NAME_LENGTH} characters, unlike “{name[:30]}”.",
            f"每个{what.zh}的名称应为 1 到 {MAX_NAME_LENGTH} 个字符，“{name[:30]}”不符合。",
        )
    ids = (id for label in labels for id in (label.id, *label.merged))
    for name in (*_repeated(label.file_name for label in labels), *_repeated(ids)):
        yield Message(f"More than one {what.en} is called “{name}”.", f"有多个{what.zh}名为“{name}”。")


def too_many_labels(what: Message) -> Message:
    return Message(
        f"There are more than the limit of {MAX_LABELS_OF_A_KIND:,} {what.en}s",
        f"{what.zh}超过 {MAX_LABELS_OF_A_KIND:,} 个的上限",
    )


def _repeated(values: Iterable[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1]


def _cannot_merge(old: object, into: object) -> Message:
    return Message(f"{old} cannot be merged into {into}.", f"无法把 {old} 合并到 {into}。")


def _widen(target: Named, source: Named) -> None:
    if (
        isinstance(target, RelationType)
        and isinstance(source, RelationType)
        and target.directed
        and not source.directed
    ):
        source.sources = source.targets = source.sources and source.targets and source.sources + source.targets
    for field in (field for field in LISTS if hasattr(target, field)):
        own, other = getattr(target, field), getattr(source, field)
        is_any = field in ("sources", "targets") and not (own and other)
        setattr(target, field, [] if is_any else list(dict.fromkeys([*own, *other])))


def _references(schema: Schema) -> Iterator[tuple[LabelType | Attribute, str, tuple[Kind, ...]]]:
    """Each list of labels: its owner, its field, and the kinds that it holds."""
    yield from ((own, "roles", ("argument",)) for own in schema.event_types)
    yield from ((own, "mention_types", ("mention",)) for own in schema.roles)
    yield from ((own, "event_types", ("event",)) for own in schema.roles)
    yield from ((own, field, SPAN_KINDS) for own in schema.relation_types for field in ("sources", "targets"))
    yield from ((own, "labels", SPAN_KINDS) for own in schema.attributes)


def _rename_references(schema: Schema, renames: Renames) -> None:
    for owner, field, kinds in _references(schema):
        renamed = (
            next((renames[kind, id] for kind in kinds if (kind, id) in renames), id) for id in getattr(owner, field)
        )
        setattr(owner, field, list(dict.fromkeys(renamed)))


def _with_references(schema: Schema, renames: Renames) -> Schema:
    _rename_references(schema, renames)
    known = {(kind, label.id) for kind in LAYER_OF for label in schema.labels(kind)}
    for owner, field, kinds in _references(schema):
        setattr(owner, field, [id for id in getattr(owner, field) if any((kind, id) in known for kind in kinds)])
    return schema
