"""The lattice LSTM as its equations read, a sentence and a word at a time: the yardstick for the batched one."""

import torch
from torch import Tensor

from modeling.layers.lattice import LatticeLstm, Words


def reference_lattice(layer: LatticeLstm, characters: Tensor, words: Words) -> Tensor:
    """For one sentence: [1, n, character_width] -> [1, n, width]."""
    state = cell = characters.new_zeros(layer.width)
    places = list(zip(words.first.tolist(), words.last.tolist(), strict=True))
    states: list[Tensor] = []
    cells: list[Tensor] = []
    for step, character in enumerate(characters[0]):
        gate, output, candidate = (layer.from_character(character) + layer.from_state(state)).chunk(3)
        gates, offers = [gate.sigmoid()], [candidate.tanh()]
        for number, (first, last) in enumerate(places):
            if last == step:
                inputs = layer.word_from_word(words.vectors[number]) + layer.word_from_state(states[first])
                word_gate, forget, word_candidate = inputs.chunk(3)
                offers.append(forget.sigmoid() * cells[first] + word_gate.sigmoid() * word_candidate.tanh())
                gates.append((layer.join_from_character(character) + layer.join_from_cell(offers[-1])).sigmoid())
        if len(offers) == 1:
            cell = (1 - gates[0]) * cell + gates[0] * offers[0]
        else:
            cell = (torch.stack(gates).softmax(0) * torch.stack(offers)).sum(0)
        state = output.sigmoid() * cell.tanh()
        states.append(state)
        cells.append(cell)
    return torch.stack(states)[None]
