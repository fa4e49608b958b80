"""A schema's labels as numbers, with the combinations that a model may predict."""

from functools import cached_property
from itertools import product

import torch
from pydantic import BaseModel, Field
from torch import Tensor

from eventx.document import Layer
from eventx.items import LAYER_OF, SPAN_KINDS, Kind
from eventx.schema import Schema, Usage


class LabelSpace(BaseModel):
    label_schema: Schema
    kinds: list[Kind] = Field(description="Those that training had examples of in the text.")
    max_widths: dict[Kind, int] = Field(description="The longest span of each kind, in tokens.")
    related_kinds: list[tuple[Kind, Kind]] = Field(description="What relations joined in training.")
    overlapping_kinds: list[Kind] = Field(description="Those whose spans nest or overlap.")
    many_typed_kinds: list[Kind] = Field(description="Those in which one span can have several types.")
    repeats_events: bool = Field(description="Whether a trigger can have several events of one type.")
    key_roles: dict[str, list[str]] = Field(description="For each type of event with no trigger, best first.")

    @property
    def layers(self) -> list[Layer]:
        kinds = {*self.kinds, *(("event", "argument") if self.key_roles else ())}
        return [layer for kind, layer in LAYER_OF.items() if kind in kinds]

    def learned(self, kinds: tuple[Kind, ...]) -> list[Kind]:
        return [kind for kind in kinds if kind in self.kinds]

    def names(self, kind: Kind) -> list[str]:
        return [label.id for label in self.label_schema.labels(kind)]

    @cached_property
    def span_types(self) -> list[tuple[Kind, str]]:
        """Event types, then mention types, numbered in one series."""
        return [(kind, name) for kind in SPAN_KINDS for name in self.names(kind)]

    def first_span_type(self, kind: Kind) -> int:
        return 0 if kind == "event" else len(self.names("event"))

    def allowed_links(self, kind: Kind) -> Tensor:
        """[source's span type, target's span type, label]."""
        labels, count = self.names(kind), len(self.span_types)
        cells = product(self.span_types, self.span_types, labels)
        return torch.tensor([self._allows(kind, *cell) for cell in cells]).view(count, count, len(labels))

    def allowed_cells(self) -> Tensor:
        """[event type, filler's span type, role], for the types that have records."""
        has_records = torch.tensor([name in self.key_roles for name in self.names("event")])
        return self.allowed_links("argument")[: len(has_records)] & has_records[:, None, None]

    def undirected(self, kind: Kind) -> Tensor:
        symmetric = self.label_schema.undirected_relations if kind == "relation" else set()
        return torch.tensor([name in symmetric for name in self.names(kind)])

    def _allows(self, kind: Kind, source: tuple[Kind, str], target: tuple[Kind, str], label: str) -> bool:
        fits = (source[0], target[0]) in self.related_kinds if kind == "relation" else source[0] == "event"
        return fits and self.label_schema.allows(Usage(kind, label, source[1], *target))
