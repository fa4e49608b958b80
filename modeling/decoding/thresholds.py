"""How likely an item must be for the model to suggest it."""

from pydantic import BaseModel, Field

from eventx.items import Kind

USUAL_SPAN_THRESHOLD = 0.35
USUAL_LINK_THRESHOLD = 0.45


class Thresholds(BaseModel):
    """A link's applies to its chance once its two spans are given, since a wrong span's links go with it.

    A record's cell is the exception: its filler's chance counts too.
    """

    span: float = USUAL_SPAN_THRESHOLD
    record: float = 0.5
    argument: float = USUAL_LINK_THRESHOLD
    relation: float = USUAL_LINK_THRESHOLD
    relation_types: dict[str, float] = Field(default_factory=dict, description="Those with one of their own.")

    def for_link(self, kind: Kind, label: str) -> float:
        return self.argument if kind == "argument" else self.relation_types.get(label, self.relation)

    def with_links_at(self, threshold: float) -> "Thresholds":
        return Thresholds(span=self.span, record=self.record, argument=threshold, relation=threshold)
