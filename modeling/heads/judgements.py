"""A head's scores beside the right answers: what both training and calibration work from."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

IMPOSSIBLE = -1e4
TYPICAL_TOKENS = 300


class Judgement(NamedTuple):
    """Targets of the logits' shape are each a yes or a no. Otherwise each row's target is the number of one class."""

    logits: Tensor
    targets: Tensor
    smoothing: float = 0

    @classmethod
    def with_ones_at(cls, logits: Tensor, ones: Tensor) -> "Judgement":
        """`ones` has a row of indices for each cell whose answer is yes."""
        targets = torch.zeros_like(logits)
        targets[tuple(ones.T)] = 1
        return cls(logits, targets)

    @property
    def is_yes_or_no(self) -> bool:
        return self.targets.shape == self.logits.shape

    def loss(self) -> Tensor:
        if not self.is_yes_or_no:
            return functional.cross_entropy(self.logits, self.targets, reduction="sum", label_smoothing=self.smoothing)
        possible = (self.logits > IMPOSSIBLE).float()
        return functional.binary_cross_entropy_with_logits(self.logits, self.targets, possible, reduction="sum")

    def loss_towards(self, other: "Judgement") -> Tensor:
        """With another scoring of the same things in place of the right answers."""
        if self.is_yes_or_no:
            return Judgement(self.logits, other.logits.detach().sigmoid()).loss()
        return functional.cross_entropy(self.logits, other.logits.detach().softmax(-1), reduction="sum")


def total_loss(losses: Iterable[Tensor]) -> Tensor:
    return sum(losses, torch.zeros((), requires_grad=True)) / TYPICAL_TOKENS
