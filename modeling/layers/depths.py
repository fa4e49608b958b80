"""The way in from an encoder."""

from torch import Tensor, nn

from modeling.layers.dropout import Dropout


class MeanOfDepths(nn.Module):
    def __init__(self, depths: int, dropout: float) -> None:
        super().__init__()
        self.depths, self.dropout = depths, Dropout(dropout)

    def forward(self, states: Tensor) -> Tensor:
        """The mean of the encoder's layers that are read: [..., depths * width] -> [..., width]."""
        first, *others = states.float().chunk(self.depths, -1)
        tokens: Tensor = self.dropout(sum(others, first) / self.depths)
        return tokens
