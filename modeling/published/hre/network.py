"""Rough reading (section 2.2) and elaborate reading (2.3), each for many questions at once."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.heads.judgements import IMPOSSIBLE
from modeling.layers.padding import rows_at
from modeling.published.hre.encoders import DocumentEncoder, Read, max_pool, stretches, transformer
from modeling.published.hre.memory import Memory, Question
from modeling.published.hre.parts import Cell
from modeling.published.settings import RecordSettings

LOSS_WEIGHTS = (1, 1, 0.9)  # of rough reading, sentence location and argument extraction
AGES = 3  # an argument is of this record, of the one before, or older
SUM_SCALE = 0.15  # or a long memory's sum would swamp the document that it is taken from


class Asked(NamedTuple):
    """Each [questions, width]."""

    summaries: Tensor  # the memory's, of equation 1
    queries: Tensor  # a role, after the memory encoder
    roles: Tensor


class Copying(NamedTuple):
    """Log-probabilities, each [questions, n]. After a character, only the next one or [STOP] can be copied."""

    starts: Tensor
    goes_on: Tensor
    stops: Tensor

    def spans(self) -> tuple[Tensor, Tensor]:
        """A span's log-probability is the first at its first character, plus the second at its last."""
        before = self.goes_on.cumsum(1) - self.goes_on
        return self.starts - before, before + self.stops


class RecordNetwork(nn.Module):
    def __init__(self, input_width: int, forms: int, slots: int, settings: RecordSettings) -> None:
        super().__init__()
        width, self.without = settings.width, settings.without
        self.encoder, self.memory_encoder = DocumentEncoder(input_width, settings), transformer(settings)
        self.types, self.roles, self.ages = (nn.Embedding(count, width) for count in (forms, slots, AGES))
        self.of_document, self.of_type = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.is_left = nn.Linear(width, 1)
        self.gate_by_memory, self.gate_by_sentence = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.is_empty = nn.Linear(width, 1)
        self.copier, self.copied, self.copy_score = (
            nn.Linear(width, width),
            nn.Linear(width, width),
            nn.Linear(width, 1),
        )

    def rough(self, read: Read, memories: Sequence[Memory]) -> Tensor:
        """The logit that a record is left (equation 2)."""
        unread = rows_at(read.documents, torch.tensor([own.part for own in memories]))
        if self.without != "memory":
            unread = unread - self._summaries(read, memories)
        types = rows_at(self.types.weight, torch.tensor([own.form for own in memories]))
        logits: Tensor = self.is_left(torch.tanh(self.of_document(unread) + self.of_type(types)))
        return logits[:, 0]

    def ask(self, read: Read, questions: Sequence[Question]) -> Asked:
        memories = [own.memory for own in questions]
        roles = queries = rows_at(self.roles.weight, torch.tensor([own.slot for own in questions]))
        if self.without != "query":
            encoded, owners = self._encode(read, memories, roles)
            queries = rows_at(encoded, torch.searchsorted(owners, torch.arange(len(questions))))
        return Asked(self._summaries(read, memories), queries, roles)

    def locate(self, read: Read, questions: Sequence[Question], asked: Asked) -> Tensor:
        """Log-probabilities, [questions, 1 + sentences]. The first is that of no sentence: the role stays empty."""
        ranges = [read.sentences_of[own.memory.part] for own in questions]
        sentences, mask = stretches(read.sentences, ranges)
        if self.without != "gate":
            by_sentence = stretches(self.gate_by_sentence(read.sentences), ranges)[0]
            sentences = sentences - sentences * torch.sigmoid(
                self.gate_by_memory(asked.summaries)[:, None] + by_sentence
            )
        scores = (sentences * asked.queries[:, None]).sum(-1) / sentences.shape[-1] ** 0.5
        return torch.cat([self.is_empty(asked.queries), scores.masked_fill(~mask, IMPOSSIBLE)], 1).log_softmax(1)

    def copy(self, read: Read, sentences: Sequence[int], asked: Asked) -> Copying:
        """`sentences` has each question's, by its number among all."""
        characters, mask = stretches(read.characters, [read.tokens_of[own] for own in sentences])
        if self.without != "query-in-characters":
            characters = characters + asked.queries[:, None]
        previous, candidates = self.copier(characters), self.copied(characters)
        starts = self._attention(self.copier(asked.queries)[:, None], candidates).masked_fill(~mask, IMPOSSIBLE)
        lead = self._attention(previous, candidates.roll(-1, 1)) - self._attention(
            previous, self.copied(asked.roles)[:, None]
        )
        has_next = functional.pad(mask[:, 1:], (0, 1))
        stops = torch.where(has_next, functional.logsigmoid(-lead), 0).masked_fill(~mask, IMPOSSIBLE)
        return Copying(starts.log_softmax(1), functional.logsigmoid(lead), stops)

    def loss(self, read: Read, lessons: Sequence[tuple[Question, Cell | bool | None]]) -> Tensor:
        memories, are_left = zip(*((own.memory, answer) for own, answer in lessons if own.slot is None), strict=True)
        logits = self.rough(read, memories)
        total = LOSS_WEIGHTS[0] * functional.binary_cross_entropy_with_logits(
            logits, logits.new_tensor(are_left), reduction="sum"
        )
        questions = [own for own, _ in lessons if own.slot is not None]
        cells = [answer for own, answer in lessons if not isinstance(answer, bool)]
        if not questions:
            return total
        asked = self.ask(read, questions)
        located = self.locate(read, questions, asked)
        total = (
            total
            - LOSS_WEIGHTS[1] * located[range(len(cells)), [own.sentence + 1 if own else 0 for own in cells]].sum()
        )
        filled = {row: cell for row, cell in enumerate(cells) if cell}
        sentences = [read.sentences_of[questions[row].memory.part][cell.sentence] for row, cell in filled.items()]
        firsts, lasts = self.copy(
            read, sentences, Asked(*(rows_at(own, torch.tensor([*filled])) for own in asked))
        ).spans()
        _, first, last = map(list, zip(*filled.values(), strict=True))
        return total - LOSS_WEIGHTS[2] * (firsts[range(len(first)), first] + lasts[range(len(last)), last]).sum()

    def _attention(self, asking: Tensor, candidates: Tensor) -> Tensor:
        """AttnScore, which the paper does not define: an additive score and a scaled product."""
        additive: Tensor = self.copy_score((asking + candidates).relu())[..., 0]
        return additive + (asking * candidates).sum(-1) / sqrt(candidates.shape[-1])

    def _summaries(self, read: Read, memories: Sequence[Memory]) -> Tensor:
        numbers = {memory: number for number, memory in enumerate(dict.fromkeys(memories))}
        encoded, owners = self._encode(read, list(numbers))
        sums = encoded.new_zeros(len(numbers), encoded.shape[1]).index_add(0, owners.to(encoded.device), encoded)
        return SUM_SCALE * rows_at(sums, torch.tensor([numbers[own] for own in memories]))

    def _encode(self, read: Read, memories: Sequence[Memory], roles: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each memory as its role if it has one, its type and its arguments. Also each vector's memory."""
        found = dict.fromkeys((memory.part, own) for memory in memories for own in memory.arguments)
        numbers = {key: len(self.types.weight) + AGES * number for number, key in enumerate(found)}
        table = [self.types.weight]
        if found:
            sentences = [read.sentences_of[part][own.cell.sentence] for part, own in found]
            tokens = [
                read.tokens_of[at][own.cell.first : own.cell.last + 1]
                for at, (_, own) in zip(sentences, found, strict=True)
            ]
            arguments = max_pool(read.characters, tokens) + rows_at(read.sentences, torch.tensor(sentences))
            arguments = arguments + rows_at(self.roles.weight, torch.tensor([own.slot for _, own in found]))
            table.append((arguments[:, None] + self.ages.weight).flatten(0, 1))
        rows = [
            [
                memory.form,
                *(numbers[memory.part, own] + min(memory.record - own.record, AGES - 1) for own in memory.arguments),
            ]
            for memory in memories
        ]
        if roles is not None:
            rows = [[number, *row] for number, row in enumerate(rows, sum(map(len, table)))]
            table.append(roles)
        lengths = [len(row) for row in rows]
        vectors = rows_at(torch.cat(table), torch.tensor([number for row in rows for number in row]))
        return self.memory_encoder(vectors, lengths), torch.repeat_interleave(torch.tensor(lengths))
