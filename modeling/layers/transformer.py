"""A Transformer encoder over sequences that lie end to end. Only its attention sees any padding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from modeling.layers.attention import attend
from modeling.layers.dropout import Dropout
from modeling.layers.padding import mask_of, pad, rows_at

LEAST_FILL = 0.7  # of a row, in a group that is attended together
LEAST_GROUP = 256  # below this many vectors, padding costs less than another pass would


class Sequences:
    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        groups = _of_like_length(torch.arange(sum(lengths)).split(list(lengths)))
        self._masks = [mask_of(group).to(device) for group in groups]
        self._padded = torch.cat([pad(group).flatten() for group in groups]).to(device)
        filled = torch.cat([mask.flatten() for mask in self._masks]).nonzero()[:, 0]
        self._unpadded = filled[self._padded[filled].argsort()]

    def attend(self, queries_keys_and_values: Tensor, n_heads: int) -> Tensor:
        """[total, 3 * width] -> [total, width]."""
        groups = rows_at(queries_keys_and_values, self._padded).split([mask.numel() for mask in self._masks])
        attended = []
        for group, mask in zip(groups, self._masks, strict=True):
            queries, keys, values = group.unflatten(0, mask.shape).chunk(3, -1)
            attended.append(attend(queries, keys, values, mask, n_heads).flatten(0, 1))
        return rows_at(torch.cat(attended), self._unpadded)


class Layer(nn.Module):
    def __init__(self, width: int, n_heads: int, inner_width: int, dropout: float) -> None:
        super().__init__()
        self.n_heads, self.dropout = n_heads, Dropout(dropout)
        self.spread, self.gather = (
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width)),
            nn.Linear(width, width),
        )
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, inner_width), nn.ReLU(), nn.Linear(inner_width, width)
        )

    def forward(self, states: Tensor, sequences: Sequences) -> Tensor:
        states = states + self.dropout(self.gather(sequences.attend(self.spread(states), self.n_heads)))
        fed: Tensor = states + self.dropout(self.feed(states))
        return fed


class Transformer(nn.Module):
    def __init__(self, n_layers: int, width: int, n_heads: int, inner_width: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(width, n_heads, inner_width, dropout) for _ in range(n_layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """[total, width] -> [total, width]."""
        sequences = Sequences(lengths, states.device)
        for layer in self.layers:
            states = layer(states, sequences)
        normal: Tensor = self.norm(states)
        return normal


def _of_like_length(rows: Sequence[Tensor]) -> list[list[Tensor]]:
    groups: list[list[Tensor]] = []
    for row in sorted(rows, key=len, reverse=True):
        longest = len(groups[-1][0]) if groups else 0
        if groups and (len(row) >= LEAST_FILL * longest or len(groups[-1]) * longest < LEAST_GROUP):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups
