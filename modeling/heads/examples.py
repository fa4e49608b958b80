"""A document as tensors over its tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from eventx.document import Document, Layer
from eventx.items import LAYER_OF, Item, Kind, flatten
from eventx.messages import EventXError, Message
from eventx.schema import Schema
from eventx.sentences import split_sentences
from modeling.heads.labels import LINK_KINDS, SPAN_KINDS, LabelSpace

CLAUSE_END = re.compile(r"[，；：。！？\n]|[,;:](?!\d)")
MAX_SPAN_TOKENS = 64


@dataclass(frozen=True)
class Layout:
    """Where each token lies."""

    starts: list[int]
    ends: list[int]
    divisions: Tensor  # [tokens, 3]: the number of its clause, sentence and paragraph

    @classmethod
    def of(cls, text: str, offsets: Tensor) -> Self:
        breaks = (
            [match.end() for match in CLAUSE_END.finditer(text)],
            [end for _, end in split_sentences(text)],
            [match.end() for match in re.finditer("\n+", text)],
        )
        starts = offsets[:, 0].contiguous()
        numbers = [torch.bucketize(starts, torch.tensor(ends, dtype=torch.long), right=True) for ends in breaks]
        return cls(starts.tolist(), offsets[:, 1].tolist(), torch.stack(numbers, 1))

    def tokens(self, item: Item) -> tuple[int, int] | None:
        """The first and last token that a span touches."""
        if item.start is None or item.end is None:
            return None
        first, last = bisect_right(self.ends, item.start), bisect_left(self.starts, item.end) - 1
        return (first, last) if first <= last else None


@dataclass(frozen=True)
class Spans:
    """Triggers and mentions together, in the order of the text."""

    items: list[Item]
    first: Tensor
    last: Tensor
    types: Tensor

    @classmethod
    def of(cls, items: Sequence[Item], layout: Layout, labels: LabelSpace) -> Self:
        numbers = {span_type: number for number, span_type in enumerate(labels.span_types)}
        rows = [
            ((*tokens, numbers[item.kind, item.type]), item)
            for item in items
            if (item.kind, item.type) in numbers and (tokens := layout.tokens(item))
        ]
        rows.sort(key=lambda row: row[0])
        first, last, types = torch.tensor([row for row, _ in rows], dtype=torch.long).view(-1, 3).T.contiguous()
        return cls([item for _, item in rows], first, last, types)


@dataclass(frozen=True)
class Example:
    layout: Layout
    layers: list[Layer]
    spans: Spans
    links: dict[Kind, Tensor]  # [links, 3]: source and target among `spans`, and label

    @classmethod
    def of(cls, document: Document, layout: Layout, labels: LabelSpace) -> Self:
        items = flatten(document)
        spans = Spans.of(items, layout, labels)
        ranks: dict[str | None, int] = {item.id: rank for rank, item in enumerate(spans.items)}
        links = {}
        for kind in labels.learned(LINK_KINDS):
            names, undirected = labels.names(kind), labels.undirected(kind).tolist()
            rows = [
                (ranks[item.source], ranks[item.target], names.index(item.type))
                for item in items
                if item.kind == kind and item.source in ranks and item.target in ranks and item.type in names
            ]
            ordered = [(*sorted(row[:2]), row[2]) if undirected[row[2]] else row for row in rows]
            links[kind] = torch.tensor(ordered, dtype=torch.long).view(-1, 3)
        return cls(layout, document.layers, spans, links)


def check_trainable(documents: Sequence[Document]) -> None:
    if not any(d.mentions or any(event.trigger for event in d.events or []) for d in documents):
        raise EventXError(
            Message(
                "There is nothing to learn from: no training document has a trigger or a mention.",
                "没有可学习的内容：训练文档中没有任何触发词或要素。",
            )
        )


def survey_labels(documents: Sequence[Document], layouts: Sequence[Layout], schema: Schema) -> LabelSpace:
    """What these documents can teach."""
    widths: dict[Kind, int] = {}
    kinds: set[Kind] = set()
    related: set[tuple[Kind, Kind]] = set()
    for document, layout in zip(documents, layouts, strict=True):
        items = flatten(document)
        placed: dict[str | None, Kind] = {}
        for item in items:
            if item.kind in SPAN_KINDS and (tokens := layout.tokens(item)):
                placed[item.id] = item.kind
                widths[item.kind] = max(widths.get(item.kind, 0), tokens[1] - tokens[0] + 1)
        links = [item for item in items if item.source in placed and item.target in placed]
        kinds |= {*placed.values(), *(link.kind for link in links)}
        related |= {(placed[link.source], placed[link.target]) for link in links if link.kind == "relation"}
    return LabelSpace(
        label_schema=schema,
        layers=[layer for kind, layer in LAYER_OF.items() if kind in kinds],
        max_widths={kind: min(width + 4, MAX_SPAN_TOKENS) for kind, width in widths.items()},
        related_kinds=sorted(related | {(target, source) for source, target in related}),
    )
