"""Where tokens and spans lie in a text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from eventx.items import Item
from eventx.sentences import split_sentences
from modeling.heads.labels import LabelSpace

CLAUSE_END = re.compile(r"[，；：。！？\n]|[,;:](?!\d)")


@dataclass(frozen=True)
class Layout:
    text: str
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
        return cls(text, starts.tolist(), offsets[:, 1].tolist(), torch.stack(numbers, 1))

    def tokens(self, item: Item) -> tuple[int, int] | None:
        """The first and last token that a span touches."""
        if item.start is None or item.end is None:
            return None
        first, last = bisect_right(self.ends, item.start), bisect_left(self.starts, item.end) - 1
        return (first, last) if first <= last else None


@dataclass(frozen=True)
class Spans:
    """Triggers and mentions together, in the order of the text. Events of one type on one trigger share a row."""

    items: list[list[Item]]
    first: Tensor
    last: Tensor
    types: Tensor

    @classmethod
    def of(cls, items: Sequence[Item], layout: Layout, labels: LabelSpace) -> Self:
        numbers = {span_type: number for number, span_type in enumerate(labels.span_types)}
        rows: dict[tuple[int, int, int], list[Item]] = defaultdict(list)
        for item in items:
            if (item.kind, item.type) in numbers and (tokens := layout.tokens(item)):
                rows[*tokens, numbers[item.kind, item.type]].append(item)
        first, last, types = torch.tensor(sorted(rows), dtype=torch.long).view(-1, 3).T.contiguous()
        return cls([rows[key] for key in sorted(rows)], first, last, types)

    def rows_by_id(self) -> dict[str | None, int]:
        return {item.id: row for row, items in enumerate(self.items) for item in items}


@dataclass(frozen=True)
class Entities:
    """Mentions grouped by their words, in the order of the text. A record names words, wherever they recur."""

    first_mentions: list[Item]
    rows: Tensor  # [mentions]: each one's row among the spans
    numbers: Tensor  # [mentions]: the entity that it belongs to

    @classmethod
    def of(cls, spans: Spans, layout: Layout) -> Self:
        mentions = {row: items[0] for row, items in enumerate(spans.items) if items[0].kind == "mention"}
        firsts: dict[str, tuple[int, Item]] = {}
        numbers = [firsts.setdefault(layout.text[m.start : m.end], (len(firsts), m))[0] for m in mentions.values()]
        rows = torch.tensor(list(mentions), dtype=torch.long)
        return cls([mention for _, mention in firsts.values()], rows, torch.tensor(numbers, dtype=torch.long))
