"""The sentence, document and memory encoders (section 2.1)."""

from collections.abc import Sequence
from itertools import accumulate
from math import gcd
from typing import NamedTuple

import torch
from torch import Tensor, nn

from modeling.encoding.precision import mixed_precision
from modeling.layers.depths import MeanOfDepths
from modeling.layers.padding import rows_at
from modeling.layers.transformer import Transformer
from modeling.published.hre.parts import Part
from modeling.published.settings import RecordSettings

HEAD_WIDTH = 32
MOST_HEADS = 8
SLOWEST_WAVE = 1000


def transformer(settings: RecordSettings) -> Transformer:
    width = settings.width
    return Transformer(
        settings.n_layers, width, gcd(width // HEAD_WIDTH, MOST_HEADS), min(2 * width, 1024), settings.dropout
    )


class Read(NamedTuple):
    characters: Tensor  # [all tokens, width]
    sentences: Tensor  # [all sentences, width]
    documents: Tensor  # [parts, width]
    tokens_of: list[range]  # for each sentence
    sentences_of: list[range]  # for each part


class DocumentEncoder(nn.Module):
    def __init__(self, input_width: int, settings: RecordSettings) -> None:
        super().__init__()
        depths, self._precision = len(settings.depths), settings.precision
        self.tokens, self.narrow = (
            MeanOfDepths(depths, settings.dropout),
            nn.Linear(input_width // depths, settings.width),
        )
        self.sentence, self.document = transformer(settings), transformer(settings)

    def forward(self, parts: Sequence[Part]) -> Read:
        device = self.sentence.norm.weight.device
        tokens_of = _end_to_end([own.stop - own.start for part in parts for own in part.sentences])
        sentences_of = _end_to_end([len(part.sentences) for part in parts])
        own_states = (part.states[part.sentences[0].start : part.sentences[-1].stop] for part in parts)
        with mixed_precision(device, self._precision):
            tokens = self.narrow(torch.cat([self.tokens(own.to(device)) for own in own_states]))
            characters = self.sentence(_with_positions(tokens, tokens_of), [*map(len, tokens_of)])
            raw = _with_positions(max_pool(characters, tokens_of), sentences_of)
            sentences = self.document(raw, [*map(len, sentences_of)])
        return Read(characters, sentences, max_pool(sentences, sentences_of), tokens_of, sentences_of)


def stretches(vectors: Tensor, ranges: Sequence[range]) -> tuple[Tensor, Tensor]:
    """[ranges, longest, width], and its mask."""
    starts, lengths = torch.tensor([(own.start, len(own)) for own in ranges]).T
    steps = torch.arange(int(lengths.max()))
    mask = steps < lengths[:, None]
    return rows_at(vectors, starts[:, None] + steps * mask), mask.to(vectors.device)


def max_pool(vectors: Tensor, ranges: Sequence[range]) -> Tensor:
    with torch.no_grad():
        winners = torch.stack([vectors[own.start : own.stop].max(0).indices + own.start for own in ranges])
    return vectors.gather(0, winners)


def _end_to_end(lengths: Sequence[int]) -> list[range]:
    return [range(end - length, end) for end, length in zip(accumulate(lengths), lengths, strict=True)]


def _with_positions(vectors: Tensor, ranges: Sequence[range]) -> Tensor:
    """As waves, so that a text may be longer than any in training."""
    half = vectors.shape[1] // 2
    angles = torch.arange(max(map(len, ranges)))[:, None] / SLOWEST_WAVE ** (torch.arange(half) / half)
    waves = torch.cat([angles.sin(), angles.cos()], 1).to(vectors.device)
    return vectors + torch.cat([waves[: len(own)] for own in ranges])
