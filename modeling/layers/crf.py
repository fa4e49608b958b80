"""A linear-chain CRF over named tags: pytorch-crf, with the constraints and marginals that it lacks."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from torchcrf import CRF

from eventx.tagging import OUTSIDE
from modeling.layers.padding import pad

FORBIDDEN = -1e3  # lower would cost the marginals their precision


class Tagging(NamedTuple):
    tags: Tensor  # [batch, n]: the likeliest sequence
    chances: Tensor  # [batch, n, tags]: each tag's, over all sequences


def bio_tags(labels: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def continues_its_own(before: str, tag: str) -> bool:
    return tag[0] != "I" or (before != OUTSIDE and before[1:] == tag[1:])


class _Forbidding(nn.Module):
    def __init__(self, forbidden: Tensor) -> None:
        super().__init__()
        self._forbidden = forbidden

    def forward(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(self._forbidden, FORBIDDEN)


class CrfTagger(nn.Module):
    """A sequence starts as if `tags[0]` came before it."""

    def __init__(
        self, width: int, tags: Sequence[str], may_follow: Callable[[str, str], bool] = continues_its_own
    ) -> None:
        super().__init__()
        self.tags, self._numbers = list(tags), {tag: number for number, tag in enumerate(tags)}
        self.emit, self.crf = nn.Linear(width, len(tags)), CRF(len(tags), batch_first=True)
        forbidden = torch.tensor([[not may_follow(before, tag) for tag in tags] for before in tags])
        parametrize.register_parametrization(self.crf, "transitions", _Forbidding(forbidden))
        parametrize.register_parametrization(self.crf, "start_transitions", _Forbidding(forbidden[0]))

    def numbers(self, tags: Iterable[str]) -> Tensor:
        return torch.tensor([self._numbers[tag] for tag in tags], dtype=torch.long)

    def names(self, numbers: Tensor) -> list[str]:
        return [self.tags[number] for number in numbers.tolist()]

    @parametrize.cached()
    def loss(self, states: Tensor, mask: Tensor, tags: Tensor, also_right: Tensor | None = None) -> Tensor:
        """[batch, n, width] -> [batch]: the negative log-likelihood of each row's tags.

        Where gold is silent, `also_right` is [batch, n, tags], and every sequence that it allows counts.
        """
        emissions = self.emit(states)
        likelihood: Tensor = self.crf(emissions, tags, mask, reduction="none")
        if also_right is not None and also_right.any():
            is_wrong = ~also_right & (torch.arange(len(self.tags)) != tags[..., None])
            likelihood = likelihood - self.crf(emissions.masked_fill(is_wrong, FORBIDDEN), tags, mask, reduction="none")
        return -likelihood

    @torch.no_grad()
    @parametrize.cached()
    def best(self, states: Tensor, mask: Tensor) -> Tensor:
        """[batch, n, width] -> [batch, n]."""
        return self._viterbi(self.emit(states), mask)

    @torch.no_grad()
    @parametrize.cached()
    def forward(self, states: Tensor, mask: Tensor, bonus: Tensor | float = 0) -> Tagging:
        """`bonus` is added to the scores, [batch, n, tags]. FORBIDDEN rules a tag out."""
        emissions = self.emit(states) + bonus
        tags = self._viterbi(emissions, mask)
        # A sequence's log-likelihood has as its gradient the sequence's own tags, less the marginals.
        with torch.enable_grad():
            [slopes] = torch.autograd.grad(self.crf(emissions.requires_grad_(), tags, mask), emissions)
        return Tagging(tags, (functional.one_hot(tags, len(self.tags)) - slopes).clamp(0, 1))

    def _viterbi(self, emissions: Tensor, mask: Tensor) -> Tensor:
        return pad([torch.tensor(row) for row in self.crf.decode(emissions, mask)])
