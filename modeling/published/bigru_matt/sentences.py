"""Sentences with their triggers and candidate arguments, as tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from eventx.items import Item
from modeling.encoding.encoder import Encoded
from modeling.encoding.windows import split_windows
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout, Spans
from modeling.layers.padding import mask_of, pad
from modeling.published.batching import MOST_TOKENS
from modeling.published.chinese import parts_of_speech


class Sentence(NamedTuple):
    states: Tensor  # [n, width]
    parts_of_speech: Tensor  # [n]
    trigger_types: Tensor  # [n]: 0 outside every trigger
    spans: Tensor  # [spans, 3]: first token, last token, type
    roles: Tensor  # [spans * spans]: the second's role in the first's event, 0 for NONE
    items: list[Item]  # for each span


class Batch(NamedTuple):
    """The trigger embeddings differ with the trigger, so each has a row of its own, with a copy of its sentence."""

    states: Tensor  # [sentences, n, width]
    parts_of_speech: Tensor
    trigger_types: Tensor
    mask: Tensor
    sentence: Tensor  # [triggers]
    span: Tensor  # [triggers]: its number among its sentence's spans
    candidates: Tensor  # [triggers, candidates, 3]: as `Sentence.spans`, with its number in place of its type
    allowed: Tensor  # [triggers, candidates, 1 + roles]. Nothing is, for padding
    roles: Tensor  # [triggers, candidates]
    trigger: Tensor  # [triggers, 2]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], allowed_links: Tensor) -> Self:
        """`allowed_links` is [event's type, filler's type, role]."""
        spans, is_span = pad([own.spans for own in sentences]), mask_of([own.spans for own in sentences])
        numbers = torch.arange(spans.shape[1])
        allowed = allowed_links[spans[:, :, None, 2], spans[:, None, :, 2]]
        allowed &= (is_span[:, :, None] & is_span[:, None] & (numbers[:, None] != numbers))[..., None]
        is_pair = allowed.any(-1)
        sentence, span = is_pair.any(-1).nonzero().T
        most = int(is_pair.sum(-1).max())
        chosen = is_pair[sentence, span].sort(dim=1, descending=True, stable=True).indices[:, :most]
        allowed = allowed[sentence[:, None], span[:, None], chosen]
        cells = (span[:, None] * is_span.sum(1)[sentence, None] + chosen) * allowed.any(-1)
        return cls(
            states=pad([own.states for own in sentences]),
            parts_of_speech=pad([own.parts_of_speech for own in sentences]),
            trigger_types=pad([own.trigger_types for own in sentences]),
            mask=mask_of([own.states for own in sentences]),
            sentence=sentence,
            span=span,
            candidates=torch.cat([spans[sentence[:, None], chosen, :2], chosen[..., None]], -1),
            allowed=torch.cat([allowed.any(-1, keepdim=True), allowed], -1),
            roles=pad([own.roles for own in sentences])[sentence[:, None], cells],
            trigger=spans[sentence, span, :2],
        )


class SentenceReader:
    def __init__(self, labels: LabelSpace, known_parts: Sequence[str]) -> None:
        self._labels, self.allowed_links = labels, labels.allowed_links("argument")
        self._parts = {part: number for number, part in enumerate(known_parts, 1)}
        self._roles = {role: number for number, role in enumerate(labels.names("argument"), 1)}

    def read(self, text: str, encoded: Encoded, items: Sequence[Item]) -> Iterator[Sentence]:
        """Those in which the schema lets some span fill a role. An argument in another sentence is left out."""
        layout = Layout.of(text, encoded.offsets)
        spans, parts = Spans.of(items, layout, self._labels), [*parts_of_speech(text), ""]
        numbered = torch.tensor([self._parts.get(parts[start], 0) for start in layout.starts], dtype=torch.long)
        rows, links = spans.rows_by_id(), (item for item in items if item.kind == "argument")
        cells = [(rows.get(own.source, -1), rows.get(own.target, -1), self._roles.get(own.type, 0)) for own in links]
        arguments = torch.tensor(cells, dtype=torch.long).view(-1, 3)
        for window in split_windows(text, encoded.offsets.tolist(), MOST_TOKENS, wanted=1):
            low, high = torch.searchsorted(spans.first, torch.tensor([window.start, window.stop])).tolist()
            first, last, types = spans.first[low:high], spans.last[low:high], spans.types[low:high]
            is_pair = self.allowed_links[types[:, None], types].any(-1).fill_diagonal_(False)
            if not is_pair.any():
                continue
            tokens = torch.arange(window.start, window.stop)[:, None]
            is_trigger = (first <= tokens) & (tokens <= last) & (types < self._labels.first_span_type("mention"))
            source, target, role = arguments[((low <= arguments) & (arguments < high))[:, :2].all(1)].T
            roles = torch.zeros(high - low, high - low, dtype=torch.long).index_put((source - low, target - low), role)
            yield Sentence(
                states=encoded.states[window],
                parts_of_speech=numbered[window],
                trigger_types=(is_trigger * (types + 1)).amax(1),
                spans=torch.stack([first - window.start, last.clamp(max=window.stop - 1) - window.start, types], 1),
                roles=roles.flatten(),
                items=[own[0] for own in spans.items[low:high]],
            )
