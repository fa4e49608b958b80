"""Score every stretch of tokens on its own, so that spans may nest and each has a probability."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.heads.context import mean_over, running_sums
from modeling.heads.judgements import IMPOSSIBLE, Judgement

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
FIT_WIDTH = 32
TOKENS_AT_ONCE = 256


class SpanScores(NamedTuple):
    presence: Tensor  # [first token, width - 1]: the logit that this stretch is a span
    type_votes: Tensor  # [tokens, 3, types]: what each token says as a span's first, last or any token
    tags: Tensor  # [tokens, 5]: BIOES logits, which only give training a denser signal

    def types(self, first: Tensor, last: Tensor) -> Tensor:
        """Two of [spans] -> logits [spans, types]."""
        votes = self.type_votes
        return votes[first, 0] + votes[last, 1] + mean_over(running_sums(votes[:, 2]), first, last + 1)

    def judge_presence(self, first: Tensor, last: Tensor) -> Judgement:
        places = torch.stack([first, last - first], 1)
        return Judgement.with_ones_at(self.presence, places[places[:, 1] < self.presence.shape[1]])

    def judge_types(self, first: Tensor, last: Tensor, types: Tensor, *, may_be_many: bool) -> Judgement:
        if not may_be_many:
            return Judgement(self.types(first, last), types, smoothing=0.1)
        places, rows = torch.stack([first, last], 1).unique(dim=0, return_inverse=True)
        return Judgement.with_ones_at(self.types(*places.T), torch.stack([rows, types], 1))

    def judge_tags(self, first: Tensor, last: Tensor) -> Judgement:
        positions = torch.arange(len(self.tags))
        tags = torch.where(((positions >= first[:, None]) & (positions <= last[:, None])).any(0), INSIDE, OUTSIDE)
        tags[first], tags[last], tags[first[first == last]] = BEGIN, END, SINGLE
        return Judgement(self.tags, tags)


class SpanScorer(nn.Module):
    def __init__(self, hidden_width: int, n_types: int, max_width: int) -> None:
        super().__init__()
        self.n_types = n_types
        self.output = nn.Linear(hidden_width, 3 + 3 * n_types + 5 + 2 * FIT_WIDTH)
        self.width_bias = nn.Parameter(torch.zeros(max_width))

    def forward(self, states: Tensor) -> SpanScores:
        """[tokens, hidden_width] -> scores: a start, an end, their fit, a width, and a cost for each token within."""
        n = len(states)
        edges, votes, tags, as_start, as_end = self.output(states).split(
            [3, 3 * self.n_types, 5, FIT_WIDTH, FIT_WIDTH], 1
        )
        last = torch.arange(n)[:, None] + torch.arange(len(self.width_bias))
        is_past_end, last = last >= n, last.clamp(max=n - 1)
        costs = running_sums(functional.logsigmoid(edges[:, 2:] + 2))[:, 0]
        # The factor lets the few width biases learn as fast as the rest; the offsets start spans off rare.
        presence = edges[:, :1] + edges[:, 1][last] + costs[last + 1] - costs[:n, None] + 5 * self.width_bias - 3
        presence = presence + _fits(as_start, as_end, last)
        return SpanScores(presence.masked_fill(is_past_end, IMPOSSIBLE), votes.view(n, 3, self.n_types), tags)


def _fits(as_start: Tensor, as_end: Tensor, last: Tensor) -> Tensor:
    """Two of [tokens, width], and each start's ends [tokens, ends] -> [tokens, ends]. In blocks, to stay linear."""
    blocks = []
    for offset in range(0, len(last), TOKENS_AT_ONCE):
        ends = last[offset : offset + TOKENS_AT_ONCE]
        products = as_start[offset : offset + TOKENS_AT_ONCE] @ as_end[offset : int(ends[-1, -1]) + 1].T
        blocks.append(products.gather(1, ends - offset))
    fits: Tensor = torch.cat(blocks) / FIT_WIDTH**0.5
    return fits
