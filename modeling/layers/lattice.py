"""The lattice LSTM of Zhang and Yang (2018), a whole batch at each step."""

from collections import defaultdict
from typing import NamedTuple

import torch
from torch import Tensor, nn

from modeling.layers.padding import reverse


class Words(NamedTuple):
    """Of a whole batch, in any order. Each has at least two characters."""

    vectors: Tensor  # [words, word_width]
    rows: Tensor
    first: Tensor
    last: Tensor


class LatticeLstm(nn.Module):
    """A word's cell is made from the state at its first character, and joins the cell at its last.

    There, the gates of the words that end and the character's input gate are normalised to sum to one. Where no word
    ends, the cell is that of an LSTM whose forget gate is one less its input gate.
    """

    def __init__(self, character_width: int, word_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.from_character = nn.Linear(character_width, 3 * width)  # input gate, output gate, candidate
        self.from_state = nn.Linear(width, 3 * width, bias=False)
        self.word_from_word = nn.Linear(word_width, 3 * width)  # input gate, forget gate, candidate
        self.word_from_state = nn.Linear(width, 3 * width, bias=False)
        self.join_from_character = nn.Linear(character_width, width)
        self.join_from_cell = nn.Linear(width, width, bias=False)

    def forward(self, characters: Tensor, words: Words) -> Tensor:
        """[batch, n, character_width] -> [batch, n, width]."""
        batch, length, _ = characters.shape
        order = (words.first * length + words.last).argsort(stable=True)
        words = Words(*(part.index_select(0, order) for part in words))
        last_characters = characters.flatten(0, 1).index_select(0, words.rows * length + words.last)
        counts = words.first.bincount(minlength=length).tolist()
        parts = (words.rows, self.word_from_word(words.vectors), self.join_from_character(last_characters))
        starting = zip(*(part.split(counts) for part in parts), strict=True)
        ends = _ends_by_start(words)
        has_words = torch.zeros(length, batch, 1, dtype=torch.bool)
        has_words[words.last, words.rows] = True

        state = cell = characters.new_zeros(batch, self.width)
        arriving: dict[int, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        states = []
        steps = zip(self.from_character(characters.transpose(0, 1)).unbind(), starting, strict=True)
        for step, (inputs, (rows, word_inputs, join_inputs)) in enumerate(steps):
            gate, output, candidate = _gates(inputs, self.from_state, state)
            cell = torch.lerp(cell, candidate, gate)
            if step in arriving:
                cell = torch.where(has_words[step], _join(gate, candidate, arriving.pop(step)), cell)
            state = output * cell.tanh()
            states.append(state)
            if step in ends:
                offers = self._offers(word_inputs, join_inputs, state.index_select(0, rows), cell.index_select(0, rows))
                sizes = list(ends[step].values())
                for end, own_rows, own in zip(ends[step], rows.split(sizes), offers.split(sizes), strict=True):
                    arriving[end].append((own_rows, own))
        return torch.stack(states, 1)

    def _offers(self, word_inputs: Tensor, join_inputs: Tensor, states: Tensor, cells: Tensor) -> Tensor:
        """[words, 2 * width]: each word's weight before it is normalised, and its cell times that weight."""
        gate, forget, candidate = _gates(word_inputs, self.word_from_state, states)
        word_cells = torch.addcmul(forget * cells, gate, candidate)
        weights = torch.addmm(join_inputs, word_cells, self.join_from_cell.weight.T).sigmoid().exp()
        return torch.cat([weights, weights * word_cells], 1)


class BiLattice(nn.Module):
    def __init__(self, character_width: int, word_width: int, width: int) -> None:
        super().__init__()
        self.onward, self.backward = (LatticeLstm(character_width, word_width, width) for _ in range(2))

    def forward(self, characters: Tensor, mask: Tensor, words: Words) -> Tensor:
        """[batch, n, character_width] -> [batch, n, 2 * width]."""
        final = (mask.sum(1) - 1)[words.rows]
        mirrored = words._replace(first=final - words.last, last=final - words.first)
        backward = reverse(self.backward(reverse(characters, mask), mirrored), mask)
        return torch.cat([self.onward(characters, words), backward], -1)


def _gates(inputs: Tensor, recurrent: nn.Linear, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    first, second, candidate = torch.addmm(inputs, states, recurrent.weight.T).chunk(3, 1)
    return first.sigmoid(), second.sigmoid(), candidate.tanh()


def _join(gate: Tensor, candidate: Tensor, arriving: list[tuple[Tensor, Tensor]]) -> Tensor:
    rows, offers = (torch.cat(column) for column in zip(*arriving, strict=True))
    weight = gate.exp()
    weights, cells = torch.cat([weight, weight * candidate], 1).index_add(0, rows, offers).chunk(2, 1)
    return cells / weights


def _ends_by_start(words: Words) -> dict[int, dict[int, int]]:
    """How many of the words that start at each step end at each later one, in order."""
    ends: dict[int, dict[int, int]] = defaultdict(dict)
    for first, last in zip(words.first.tolist(), words.last.tolist(), strict=True):
        ends[first][last] = ends[first].get(last, 0) + 1
    return ends
