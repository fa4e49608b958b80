"""The documents that the editor is timed on."""

from collections.abc import Sequence
from itertools import accumulate

from eventx.document import Document, Layer
from eventx.items import Item, assemble, flatten

TYPICAL_CHARACTERS = 300
LONG_CHARACTERS = 10_000


def typical_documents(documents: Sequence[Document], count: int) -> list[Document]:
    return sorted(documents, key=lambda document: abs(len(document.text) - TYPICAL_CHARACTERS))[:count]


def long_document(documents: Sequence[Document]) -> Document:
    before = accumulate((len(document.text) + 1 for document in documents), initial=0)
    return joined([own for own, start in zip(documents, before, strict=False) if start < LONG_CHARACTERS])


def joined(documents: Sequence[Document]) -> Document:
    """End to end, with all their labels."""
    text, items = "", list[Item]()
    for document in documents:
        for item in flatten(document):
            names = {key: f"{len(text)}-{name}" for key in ("id", "source", "target") if (name := getattr(item, key))}
            place = {key: len(text) + at for key in ("start", "end") if (at := getattr(item, key)) is not None}
            items.append(item.model_copy(update=names | place))
        text += document.text + "\n"
    return assemble(Document(id="long", text=text), items, list(Layer))
