"""Attention over the three segments into which a trigger and a candidate cut their sentence."""

import torch
from torch import Tensor, nn

from modeling.heads.judgements import IMPOSSIBLE
from modeling.published.settings import Attention

KEY_WIDTH = 100
CELLS_AT_ONCE = 100_000


class SegmentAttention(nn.Module):
    def __init__(self, function: Attention, width: int, event_width: int) -> None:
        super().__init__()
        self.function, self.key = function, nn.Linear(width, KEY_WIDTH, bias=False)
        # A symmetric function has one matrix for both sides, so the event is first narrowed to a token's width.
        self.query = nn.Linear(event_width, width if "symmetric" in function else KEY_WIDTH, bias=False)
        self.diagonal = nn.Parameter(torch.full((KEY_WIDTH,), KEY_WIDTH**-0.5))  # the paper's D, or its v

    def forward(self, tokens: Tensor, mask: Tensor, events: Tensor, cuts: Tensor) -> Tensor:
        """Equations 15 to 17. `cuts` is [rows, candidates, 2], the last token of the first two segments.

        [rows, n, width] and [rows, candidates, event_width] -> [rows, candidates, 3 * width]. Empty segments give 0.
        """
        segment = (torch.arange(tokens.shape[1])[:, None] > cuts[:, :, None]).sum(-1)
        is_inside = (segment[:, :, None] == torch.arange(3)[:, None]) & mask[:, None, None]
        weights = self.match(tokens, events)[:, :, None].masked_fill(~is_inside, IMPOSSIBLE).softmax(-1) * is_inside
        return (weights.flatten(1, 2) @ tokens).view(*events.shape[:2], -1)

    def match(self, tokens: Tensor, events: Tensor) -> Tensor:
        """Equation 18, by one of the paper's five functions: -> [rows, candidates, n]."""
        keys: Tensor = self.key(tokens)
        queries: Tensor = self.query(events)
        if self.function == "additive":
            blocks = queries.split(max(1, CELLS_AT_ONCE // keys.shape[:2].numel()), 1)
            return torch.cat([(block[:, :, None] + keys[:, None]).tanh() @ self.diagonal for block in blocks], 1)
        if "symmetric" in self.function:
            queries = self.key(queries)
        if "relu" in self.function:
            keys, queries = keys.relu(), queries.relu()
        scale = self.diagonal if "symmetric" in self.function else KEY_WIDTH**-0.5 if "scaled" in self.function else 1
        return (queries * scale) @ keys.mT
