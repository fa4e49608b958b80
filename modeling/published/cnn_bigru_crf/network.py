"""The network: two stacks of a CNN and a BiGRU side by side, each under a CRF."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.layers.crf import CrfTagger, continues_its_own
from modeling.layers.depths import MeanOfDepths
from modeling.layers.dropout import Dropout
from modeling.layers.recurrent import Bidirectional
from modeling.published.cnn_bigru_crf.passages import BOUNDARIES, LETTERS, Reading, Tags
from modeling.published.settings import CausalSettings

LETTER_WIDTH = 64


class LocalFeatures(nn.Module):
    """Convolution, max-pooling around each token, and a dense layer (equations 15 to 19), with a weight for each."""

    def __init__(self, input_width: int, width: int, kernels: int, window: int) -> None:
        super().__init__()
        self.window, self.margins = window, ((window - 1) // 2, window // 2)
        self.convolve = nn.Conv1d(input_width, kernels, window)
        self.widen, self.weigh = nn.Linear(kernels, width), nn.Linear(2 * width, 1)

    def forward(self, states: Tensor, mask: Tensor, context: Tensor) -> Tensor:
        """[batch, n, input_width] -> [batch, n, width], to be added to `context`."""
        features = self.convolve(functional.pad((states * mask[..., None]).mT, self.margins)).relu() * mask[:, None]
        local: Tensor = self.widen(functional.max_pool1d(functional.pad(features, self.margins), self.window, 1).mT)
        return local * torch.sigmoid(self.weigh(torch.cat([local, context], -1)))


class Stack(nn.Module):
    def __init__(self, input_width: int, settings: CausalSettings) -> None:
        super().__init__()
        self.gru, self.dropout = Bidirectional(nn.GRU, input_width, settings.gru_width), Dropout(settings.dropout)
        sizes = input_width, 2 * settings.gru_width, settings.kernels, settings.kernel_tokens
        self.cnn = LocalFeatures(*sizes) if settings.kernels else None

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """The weighted residual fusion: [batch, n, input_width] -> [batch, n, 2 * gru_width]."""
        context = self.gru(states, mask)
        fused: Tensor = self.dropout(context + self.cnn(states, mask, context) if self.cnn else context)
        return fused


class TwoStacks(nn.Module):
    """The second reads the first's letters: the gold ones in training."""

    def __init__(self, input_width: int, settings: CausalSettings) -> None:
        super().__init__()
        width = input_width // len(settings.depths)
        self.tokens, self.letter_vectors = (
            MeanOfDepths(len(settings.depths), settings.dropout),
            nn.Embedding(len(LETTERS), LETTER_WIDTH),
        )
        self.upper, self.lower = Stack(width, settings), Stack(width + LETTER_WIDTH, settings)
        self.letters = CrfTagger(2 * settings.gru_width, LETTERS)
        self.boundaries = CrfTagger(2 * settings.gru_width, BOUNDARIES)

    def loss(self, states: Tensor, mask: Tensor, gold: Tags) -> Tensor:
        tokens = self.tokens(states)
        upper = self.letters.loss(self.upper(tokens, mask), mask, gold.letters)
        return upper + self.boundaries.loss(self._below(tokens, mask, gold.letters), mask, gold.boundaries)

    def forward(self, states: Tensor, mask: Tensor, letter_bonus: Tensor) -> Reading:
        tokens = self.tokens(states)
        letters = self.letters(self.upper(tokens, mask), mask, letter_bonus)
        boundaries = self.boundaries(self._below(tokens, mask, letters.tags), mask)
        return Reading(Tags(letters.tags, boundaries.tags), letters.chances, boundaries.chances)

    def _below(self, tokens: Tensor, mask: Tensor, letters: Tensor) -> Tensor:
        fused: Tensor = self.lower(torch.cat([tokens, self.letter_vectors(letters)], -1), mask)
        return fused


class OneStack(nn.Module):
    """The paper's single-layer model, whose tags are pairs of a letter and a boundary."""

    def __init__(self, input_width: int, settings: CausalSettings) -> None:
        super().__init__()
        self.tokens, self.stack = (
            MeanOfDepths(len(settings.depths), settings.dropout),
            Stack(input_width // len(settings.depths), settings),
        )
        tags = ["".join(pair) for pair in product(LETTERS, BOUNDARIES)]
        self.tagger = CrfTagger(2 * settings.gru_width, tags, lambda before, tag: continues_its_own(before[1], tag[1]))

    def loss(self, states: Tensor, mask: Tensor, gold: Tags) -> Tensor:
        tags = gold.letters * len(BOUNDARIES) + gold.boundaries
        return self.tagger.loss(self.stack(self.tokens(states), mask), mask, tags)

    def forward(self, states: Tensor, mask: Tensor, letter_bonus: Tensor) -> Reading:
        bonus = letter_bonus.repeat_interleave(len(BOUNDARIES), -1)
        tags, chances = self.tagger(self.stack(self.tokens(states), mask), mask, bonus)
        chances = chances.unflatten(-1, (len(LETTERS), len(BOUNDARIES)))
        return Reading(Tags(tags // len(BOUNDARIES), tags % len(BOUNDARIES)), chances.sum(-1), chances.sum(-2))
