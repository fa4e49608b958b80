"""A recurrent layer in both directions."""

import torch
from torch import Tensor, nn

from modeling.layers.padding import reverse


class Bidirectional(nn.Module):
    """Not on packed sequences, whose backward pass on a CPU grows with the square of their length."""

    def __init__(self, kind: type[nn.GRU] | type[nn.LSTM], input_width: int, width: int) -> None:
        super().__init__()
        self.onward, self.backward = (kind(input_width, width, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """[batch, n, input_width] -> [batch, n, 2 * width], with zeros for padding."""
        backward = reverse(self.backward(reverse(states, mask))[0], mask)
        return torch.cat([self.onward(states)[0], backward], -1) * mask[..., None]
