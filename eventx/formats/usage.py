"""The labels that records use, gathered as they pass."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from eventx.formats.record import Record
from eventx.schema import Schema, Usage, usage_tuples
from eventx.schema_editing import combine
from eventx.schema_inference import AttributeUsage, add_attributes, attribute_usages, extend_schema, starting_point


class LabelUsage:
    def __init__(self) -> None:
        self._used: dict[tuple[Any, ...], None] = {}
        self._attributes: dict[AttributeUsage, None] = {}

    @property
    def usages(self) -> list[Usage]:
        return [Usage(*own) for own in self._used]

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._used.update(dict.fromkeys(usage_tuples(record.items)))
            self._attributes.update(dict.fromkeys(attribute_usages(record.items)))
            yield record

    def schema_from(self, declared: Sequence[Schema]) -> Schema:
        """All that these allow and the records use. Only a label that none of them has gets attributes inferred."""
        start = starting_point(reduce(combine, declared or [Schema()]), self.usages)
        known = {label.id for label in (*start.mention_types, *start.event_types)}
        return add_attributes(
            extend_schema(start, self.usages), (own for own in self._attributes if own[0] not in known)
        )
