"""Dropout whose rows reuse a few masks: drawing a number for every cell costs more than most layers do."""

import torch
from torch import Tensor, nn

MASK_ROWS = 32


class Dropout(nn.Module):
    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, states: Tensor) -> Tensor:
        """[..., width] -> [..., width]."""
        if not self.training:
            return states
        masks = (torch.rand(MASK_ROWS, states.shape[-1], device=states.device) >= self.share) / (1 - self.share)
        chosen = torch.randint(MASK_ROWS, (states.shape[:-1].numel(),), device=states.device)
        return states * masks.index_select(0, chosen).view_as(states)
