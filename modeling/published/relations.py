"""Which relations a model of triggers can learn."""

from collections.abc import Iterable

from eventx.document import Document
from eventx.schema import RelationType, Schema


def relations_between_triggers(gold: Iterable[Document], schema: Schema) -> list[RelationType]:
    seen = set()
    for document in gold:
        triggers = {event.id for event in document.events or [] if event.trigger}
        seen |= {own.type for own in document.relations or [] if {own.source, own.target} <= triggers}
    return [own for own in schema.relation_types if own.id in seen]
