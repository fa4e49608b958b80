"""A document on its way from a reader, or to a writer."""

from dataclasses import dataclass, field
from typing import Any, Self

from eventx.document import Document, Layer, layers_covered
from eventx.formats.report import Place
from eventx.items import ItemFields, nest_items, take_items, words_of

NOWHERE = Place("")


@dataclass(slots=True)
class Record:
    id: str
    text: str
    items: list[ItemFields] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # the other `jsonl` keys, such as `meta`
    place: Place = NOWHERE
    is_flat: bool = False  # its format has no events, so triggers come as mentions and arguments as relations
    is_predicted: bool = False  # its format says that a model made the labels

    @classmethod
    def of_fields(cls, fields: dict[str, Any], place: Place = NOWHERE) -> Self:
        """Of a valid `Document`'s. It uses them up."""
        events = fields.get("events")
        arguments = None if events is None else [event.get("arguments") for event in events]
        layers = layers_covered(fields.get("mentions"), arguments, fields.get("relations"))
        return cls(fields.pop("id"), fields.pop("text"), take_items(fields), layers, fields, place)

    @classmethod
    def of(cls, document: Document, place: Place = NOWHERE) -> Self:
        return cls.of_fields(document.model_dump(), place)

    def fields(self) -> dict[str, Any]:
        return {"id": self.id, "text": self.text, **self.details, **nest_items(self.items, self.layers)}

    def document(self) -> Document:
        return Document.model_validate(self.fields())

    def words(self, span: ItemFields) -> str:
        return words_of(span, self.text)

    @property
    def meta(self) -> dict[str, Any]:
        """With the document's unknown keys, for a format that has one place for both."""
        others = {key: value for key, value in self.details.items() if key not in ("meta", "sentences")}
        return others | (self.details.get("meta") or {})
