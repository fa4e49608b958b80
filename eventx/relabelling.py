"""Stored work and models keep the ids that they were made with. These bring them to today's schema, or to files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from eventx.items import ITEMS, LAYER_OF, SPAN_KINDS, ItemFields, Kind, as_fields
from eventx.repeats import without_repeats
from eventx.schema import Schema, Usage, usage_tuples
from eventx.suggestions import RunnersUp, Suggestions


@dataclass(frozen=True)
class Relabelling:
    labels: Mapping[tuple[Kind, str], str]
    attributes: Mapping[tuple[str, str], str]  # by the item's type before it is relabelled, and the attribute

    @classmethod
    def of_merges(cls, schema: Schema) -> Self:
        labels = {(kind, old): label.id for kind in LAYER_OF for label in schema.labels(kind) for old in label.merged}
        formerly = {label.id: label.merged for kind in SPAN_KINDS for label in schema.labels(kind)}
        attributes = {
            (label, old): own.id
            for own in schema.attributes
            for old in own.merged
            for current in own.labels
            for label in (current, *formerly.get(current, ()))
        }
        return cls(labels, attributes)

    @classmethod
    def to_file_names(cls, schema: Schema) -> Self:
        labels = {
            (kind, own.id): own.code for kind in LAYER_OF for own in schema.labels(kind) if own.file_name != own.id
        }
        attributes = {
            (label, own.id): own.code for own in schema.attributes if own.file_name != own.id for label in own.labels
        }
        return cls(labels, attributes)

    def __call__(self, items: list[ItemFields]) -> list[ItemFields]:
        return [self._of(item) for item in items] if self.labels or self.attributes else items

    def _of(self, item: ItemFields) -> ItemFields:
        changed = item.copy()
        changed["type"] = self.labels.get((item["kind"], item["type"]), item["type"])
        if attributes := item.get("attributes"):
            renamed: dict[str, Any] = {}
            changed["attributes"] = renamed
            for name in sorted(attributes, key=lambda name: (item["type"], name) in self.attributes):
                new = self.attributes.get((item["type"], name), name)
                # Where two have become one and their values differ, the old one keeps its name.
                renamed[new if renamed.get(new, attributes[name]) == attributes[name] else name] = attributes[name]
        return changed


def up_to_date(items: list[ItemFields], merges: Relabelling) -> list[ItemFields]:
    """For exports and models: items that a merge has made the same become one."""
    merged = merges(items)
    return items if merged is items or merged == items else without_repeats(merged)


def conform(suggested: Suggestions, schema: Schema) -> Suggestions:
    """What an older model suggests, with merged labels under their new ids and without what is no longer allowed."""
    merges, runners_up = Relabelling.of_merges(schema), suggested.runners_up
    groups = [
        merges(as_fields(own))
        for own in (suggested.items, runners_up.spans, runners_up.pending_links, runners_up.links)
    ]
    kept = _allowed([item for group in groups for item in group], schema)
    items, spans, pending_links, links = (
        ITEMS.validate_python([own for own in group if own["id"] in kept]) for group in groups
    )
    kinds = {item.id: item.kind for item in (*items, *spans)}
    types = {
        id: _current(kinds[id], ranking, merges, schema) for id, ranking in runners_up.types.items() if id in kinds
    }
    return Suggestions(
        items=items, runners_up=RunnersUp(spans=spans, pending_links=pending_links, links=links, types=types)
    )


def _allowed(items: Sequence[ItemFields], schema: Schema) -> set[str]:
    ids = {item["id"] for item in items}
    whole = [item for item in items if ids.issuperset(item[end] for end in ("source", "target") if end in item)]
    used = usage_tuples(whole)
    refused = {own for own in set(used) if not schema.allows(Usage(*own))}
    gone = {item["id"] for item, own in zip(whole, used, strict=True) if own in refused}
    return {item["id"] for item in whole if gone.isdisjoint((item["id"], item.get("source"), item.get("target")))}


def _current(kind: Kind, ranking: Sequence[str], merges: Relabelling, schema: Schema) -> list[str]:
    merged = dict.fromkeys(merges.labels.get((kind, label), label) for label in ranking)
    return [label for label in merged if schema.label(kind, label)]
