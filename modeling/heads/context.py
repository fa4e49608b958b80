"""Layers that let tokens see each other."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.layers.dropout import Dropout

TOKENS_AT_ONCE = 2_048


def gelu() -> nn.GELU:
    """The exact one compiles a kernel for each new shape, which takes ten times as long as running it."""
    return nn.GELU("tanh")


class Convolution(nn.Module):
    """A residual block over each position and its two neighbours."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear(3 * width, width), gelu(), Dropout(dropout))

    def forward(self, states: Tensor) -> Tensor:
        """[n, width] -> [n, width]."""
        padded = functional.pad(self.norm(states), (0, 0, 1, 1))
        mixed: Tensor = self.mix(torch.cat([padded[:-2], padded[1:-1], padded[2:]], 1))
        return states + mixed


class Surroundings(nn.Module):
    """A residual block that tells each token what all the text before and after it has, and what it alone adds."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.features = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        self.mix = nn.Sequential(Dropout(dropout), nn.Linear(3 * width, width), gelu(), Dropout(dropout))

    def forward(self, states: Tensor) -> Tensor:
        """[n, width] -> [n, width]."""
        normal = self.norm(states)
        own = self.features(normal)
        forwards, backwards = own.chunk(2, 1)
        around = torch.cat([_largest_before(forwards), _largest_before(backwards.flip(0)).flip(0)], 1)
        mixed: Tensor = self.mix(torch.cat([normal, around, (own - around).relu()], 1))
        return states + mixed


class TokenReader(nn.Module):
    """Narrows an encoder's states, and lets each token see its neighbours, or with `sees_all` the whole text too."""

    def __init__(self, input_width: int, width: int, input_dropout: float, dropout: float, *, sees_all: bool) -> None:
        super().__init__()
        self.narrow = nn.Sequential(Dropout(input_dropout), nn.Linear(input_width, width), gelu(), Dropout(dropout))
        self.context = nn.Sequential(Convolution(width, dropout), Convolution(width, dropout))
        if sees_all:
            self.context.insert(1, Surroundings(width, dropout))

    def forward(self, states: Tensor) -> Tensor:
        """[n, input_width] in any precision -> [n, width]. In blocks, so a long text is never whole in fp32."""
        read: Tensor = self.context(torch.cat([self.narrow(block.float()) for block in states.split(TOKENS_AT_ONCE)]))
        return read


def _largest_before(states: Tensor) -> Tensor:
    return functional.pad(states.cummax(0).values[:-1], (0, 0, 1, 0))


def running_sums(states: Tensor) -> Tensor:
    """[n, width] -> [n + 1, width], so that any stretch's sum is one subtraction."""
    return functional.pad(states.cumsum(0), (0, 0, 1, 0))


def mean_over(sums: Tensor, start: Tensor, stop: Tensor) -> Tensor:
    """The mean of each stretch of rows, from their running sums; zero for an empty one."""
    return (sums.index_select(0, stop) - sums.index_select(0, start)) / (stop - start).clamp(min=1)[:, None]
