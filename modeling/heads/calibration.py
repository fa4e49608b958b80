"""Make confidences mean what they say, by Platt scaling on dev documents."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from pydantic import BaseModel, Field
from torch import Tensor

from modeling.heads.judgements import IMPOSSIBLE, Judgement

NEGLIGIBLE_LOGIT = -12
PRIOR_WEIGHT = 5  # holds the scaling near the identity while there are few dev documents


class Scaling(BaseModel):
    slope: float = 1
    shift: float = 0


class Calibration(BaseModel):
    scalings: dict[str, Scaling] = Field(default_factory=dict, description="By the name of the judgement.")

    def chances(self, name: str, logits: Tensor, *, is_yes_or_no: bool = True) -> Tensor:
        scaling = self.scalings.get(name, Scaling())
        scaled = logits * scaling.slope + scaling.shift
        return scaled.sigmoid() * (logits > IMPOSSIBLE) if is_yes_or_no else scaled.softmax(-1)


def calibrate(dev: Iterable[dict[str, Judgement]]) -> Calibration:
    seen: dict[str, list[tuple[Tensor, Tensor]]] = defaultdict(list)
    with torch.no_grad():
        for judgements in dev:
            for name, judgement in judgements.items():
                kept = judgement.logits > NEGLIGIBLE_LOGIT if judgement.is_yes_or_no else slice(None)
                seen[name].append((judgement.logits[kept], judgement.targets[kept]))
    return Calibration(scalings={name: _fit(pairs) for name, pairs in seen.items()})


def _fit(seen: list[tuple[Tensor, Tensor]]) -> Scaling:
    logits, targets = (torch.cat(column) for column in zip(*seen, strict=True))
    log_slope_and_shift = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.LBFGS([log_slope_and_shift], max_iter=15, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        log_slope, shift = log_slope_and_shift
        total = Judgement(logits * log_slope.exp() + shift, targets).loss()
        total = total + PRIOR_WEIGHT * log_slope_and_shift.square().sum()
        total.backward()
        return total

    optimizer.step(step)
    log_slope, shift = log_slope_and_shift.detach()
    return Scaling(slope=float(log_slope.exp()), shift=float(shift))
