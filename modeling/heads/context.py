"""Layers that let neighbours see each other."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.layers.dropout import Dropout

TOKENS_AT_ONCE = 2_048


class Convolution(nn.Module):
    """A residual block over each position and its two neighbours."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), Dropout(dropout))

    def forward(self, states: Tensor) -> Tensor:
        """[n, width] -> [n, width]."""
        padded = functional.pad(self.norm(states), (0, 0, 1, 1))
        mixed: Tensor = self.mix(torch.cat([padded[:-2], padded[1:-1], padded[2:]], 1))
        return states + mixed


class TokenReader(nn.Module):
    """Narrows an encoder's states, and lets each token see its neighbours."""

    def __init__(self, input_width: int, width: int, input_dropout: float, dropout: float) -> None:
        super().__init__()
        self.narrow = nn.Sequential(Dropout(input_dropout), nn.Linear(input_width, width), nn.GELU(), Dropout(dropout))
        self.context = nn.Sequential(Convolution(width, dropout), Convolution(width, dropout))

    def forward(self, states: Tensor) -> Tensor:
        """[n, input_width] in any precision -> [n, width]. In blocks, so a long text is never whole in fp32."""
        read: Tensor = self.context(torch.cat([self.narrow(block.float()) for block in states.split(TOKENS_AT_ONCE)]))
        return read


def running_sums(states: Tensor) -> Tensor:
    """[n, width] -> [n + 1, width], so that any stretch's sum is one subtraction."""
    return functional.pad(states.cumsum(0), (0, 0, 1, 0))


def mean_over(sums: Tensor, start: Tensor, stop: Tensor) -> Tensor:
    """The mean of each stretch of rows, from their running sums; zero for an empty one."""
    return (sums.index_select(0, stop) - sums.index_select(0, start)) / (stop - start).clamp(min=1)[:, None]
