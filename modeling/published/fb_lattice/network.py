"""The network: a lattice BiLSTM under a CRF for each task, with the entities that it finds fed back as words."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.layers.crf import CrfTagger, Tagging, bio_tags
from modeling.layers.dropout import Dropout
from modeling.layers.lattice import BiLattice, Words
from modeling.layers.recurrent import Bidirectional
from modeling.published.fb_lattice.sentences import Batch, Tasks
from modeling.published.fb_lattice.vocabulary import UNKNOWN, Vocabulary
from modeling.published.settings import LatticeSettings

FIRST_SIGMA = 0.1
LEAST_K_SQUARED = 4
SHARE_OF_WORDS_HIDDEN = 0.3


class Gold(NamedTuple):
    elements: Tensor  # [batch, n]
    entities: Tensor
    layers: Tensor  # [batch, 3]: whether the row's document covers events, arguments and mentions


class WordVectors(nn.Module):
    """No pretrained table has the words, so each is its own row, its part of speech's, and its characters'."""

    def __init__(self, words: int, sorts: int, width: int) -> None:
        super().__init__()
        self.own, self.sort = nn.Embedding(1 + words, width), nn.Embedding(1 + sorts, width)
        self.compose = nn.Linear(2 * width, width)
        nn.init.zeros_(self.own.weight)

    def forward(self, characters: Tensor, words: Tensor) -> Words:
        rows, first, last, numbers, sorts = words.T
        if self.training:  # or unknown words would never be practised
            numbers = numbers.masked_fill(torch.rand(len(numbers)) < SHARE_OF_WORDS_HIDDEN, UNKNOWN)
        places = rows[:, None] * characters.shape[1] + words[:, 1:3]
        ends = characters.flatten(0, 1).index_select(0, places.flatten()).view(-1, 2 * characters.shape[2])
        return Words(self.own(numbers) + self.sort(sorts) + self.compose(ends), rows, first, last)


class UncertaintyWeights(nn.Module):
    """K²·L₁/σ₁² + L₂/σ₂² + log σ₁ + log σ₂, after Kendall, Gal and Cipolla (2018), with K² = d + 4 in pass d."""

    def __init__(self) -> None:
        super().__init__()
        self.log_sigmas = nn.Parameter(torch.full((2,), math.log(FIRST_SIGMA)))

    def forward(self, elements: Tensor, entities: Tensor, passes_done: int) -> Tensor:
        losses = torch.stack([(passes_done + LEAST_K_SQUARED) * elements, entities])
        return (losses * (-2 * self.log_sigmas).exp() + self.log_sigmas).sum()


class LatticeNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, tasks: Tasks, settings: LatticeSettings) -> None:
        super().__init__()
        width, narrow = settings.embedding_width, settings.lstm_width
        self.characters, self.dropout = nn.Embedding(1 + len(vocabulary.characters), width), Dropout(settings.dropout)
        self.first_entity_sort = 1 + len(vocabulary.parts_of_speech)
        self.has_feedback = settings.variant == "feedback" and bool(tasks.entities)
        self.lstm: nn.Module = Bidirectional(nn.LSTM, width, narrow)
        self.words = None
        if settings.variant in ("feedback", "lattice"):
            self.lstm = BiLattice(width, width, narrow)
            self.words = WordVectors(
                len(vocabulary.words), len(vocabulary.parts_of_speech) + len(tasks.entities), width
            )
        self.elements = CrfTagger(2 * narrow, bio_tags(tasks.elements))
        self.entities = CrfTagger(2 * narrow, bio_tags(tasks.entities))
        self.balance = UncertaintyWeights() if tasks.elements and tasks.entities else None

    def read(self, batch: Batch) -> Tensor:
        """-> [batch, n, 2 * lstm_width]."""
        characters = self.dropout(self.characters(batch.characters))
        inputs: list[Tensor | Words] = [characters, batch.mask]
        if self.words:
            words = self.words(characters, batch.words)
            inputs.append(words._replace(vectors=self.dropout(words.vectors)))
        states: Tensor = self.dropout(self.lstm(*inputs))
        return states

    def forward(self, batch: Batch, given_entities: Tensor | None = None) -> tuple[Tagging, Tagging]:
        """The elements, and the entities."""
        if self.has_feedback:
            found = self.entities.best(self.read(batch), batch.mask) if given_entities is None else given_entities
            batch = self.fed_back(batch, found)
        states = self.read(batch)
        return self.elements(states, batch.mask), self.entities(states, batch.mask)

    def loss(self, batch: Batch, gold: Gold, passes_done: int) -> tuple[Tensor, float]:
        """Weighted, and plain for the curve. With feedback, entities are learned on both readings."""
        readings = [self.read(batch)]
        if self.has_feedback:
            readings.append(self.read(self.fed_back(batch, self.entities.best(readings[0], batch.mask))))
        has_events, has_arguments, has_mentions = gold.layers.T
        is_role = torch.tensor([tag[2:].startswith("argument:") for tag in self.elements.tags])
        may_be_role = ((gold.elements == 0) & ~has_arguments[:, None])[..., None] & is_role
        first = (self.elements.loss(readings[-1], batch.mask, gold.elements, may_be_role) * has_events).mean()
        copies = len(readings)
        entities = self.entities.loss(
            torch.cat(readings), batch.mask.repeat(copies, 1), gold.entities.repeat(copies, 1)
        )
        second = (entities * has_mentions.repeat(copies)).mean()
        plain = first + second
        return self.balance(first, second, passes_done) if self.balance else plain, float(plain.detach())

    def fed_back(self, batch: Batch, tags: Tensor) -> Batch:
        """Each entity of these BIO tags becomes a word, in place of the dictionary's words that touch it."""
        is_inside, is_first = tags > 0, tags % 2 == 1
        goes_on = functional.pad((is_inside & ~is_first)[:, 1:], (0, 1))
        (rows, first), last = is_first.nonzero().T, (is_inside & ~goes_on).nonzero()[:, 1]
        sorts = self.first_entity_sort + tags[rows, first] // 2
        entities = torch.stack([rows, first, last, torch.full_like(rows, UNKNOWN), sorts], 1)[last > first]
        before, (row, start, end) = functional.pad(is_inside.cumsum(1), (1, 0)), batch.words.T[:3]
        return batch._replace(words=torch.cat([batch.words[before[row, start] == before[row, end + 1]], entities]))
