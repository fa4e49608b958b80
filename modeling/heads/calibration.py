"""Make confidences mean what they say, by Platt scaling on dev documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

import torch
from pydantic import BaseModel, Field
from torch import Tensor
from torch.nn import functional

from eventx.items import LAYER_OF, Kind
from modeling.heads.examples import Example
from modeling.heads.network import Heads

NEGLIGIBLE_LOGIT = -12
PRIOR_WEIGHT = 5  # holds the scaling near the identity while there are few dev documents


class Scaling(BaseModel):
    slope: float = 1
    shift: float = 0

    def apply(self, logits: Tensor) -> Tensor:
        return logits * self.slope + self.shift


class Calibration(BaseModel):
    presence: dict[Kind, Scaling] = Field(default_factory=dict)
    types: dict[Kind, Scaling] = Field(default_factory=dict)

    def presence_probabilities(self, kind: Kind, logits: Tensor) -> Tensor:
        return self.presence.get(kind, Scaling()).apply(logits).sigmoid()

    def type_probabilities(self, kind: Kind, logits: Tensor) -> Tensor:
        return self.types.get(kind, Scaling()).apply(logits).softmax(-1)


def calibrate(heads: Heads, dev: Iterable[tuple[Tensor, Example]]) -> Calibration:
    presence: dict[Kind, list[tuple[Tensor, Tensor]]] = defaultdict(list)
    types: dict[Kind, list[tuple[Tensor, Tensor]]] = defaultdict(list)

    def observe(kind: Kind, logits: Tensor, targets: Tensor) -> None:
        presence[kind].append((logits[logits > NEGLIGIBLE_LOGIT], targets[logits > NEGLIGIBLE_LOGIT]))

    with torch.no_grad():
        for encoder_states, example in dev:
            states = heads.read(encoder_states)
            for kind, spans in heads.score_spans(states).items():
                if LAYER_OF[kind] in example.layers:
                    first, last, gold_types = heads.gold_spans(example, kind)
                    observe(kind, spans.presence, spans.presence_targets(first, last))
                    types[kind].append((spans.types(first, last), gold_types))
            for kind, links in heads.score_links(states, example.spans, example.layout).items():
                if LAYER_OF[kind] in example.layers:
                    observe(kind, links.logits, links.targets_for(example.links[kind]))
    binary = partial(functional.binary_cross_entropy_with_logits, reduction="sum")
    categorical = partial(functional.cross_entropy, reduction="sum")
    return Calibration(
        presence={kind: _fit(seen, binary) for kind, seen in presence.items()},
        types={kind: _fit(seen, categorical) for kind, seen in types.items()},
    )


def _fit(seen: list[tuple[Tensor, Tensor]], loss: Callable[[Tensor, Tensor], Tensor]) -> Scaling:
    logits, targets = (torch.cat(column) for column in zip(*seen, strict=True))
    log_slope_and_shift = torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.LBFGS([log_slope_and_shift], max_iter=15, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        log_slope, shift = log_slope_and_shift
        total = loss(logits * log_slope.exp() + shift, targets) + PRIOR_WEIGHT * log_slope_and_shift.square().sum()
        total.backward()
        return total

    optimizer.step(step)
    log_slope, shift = log_slope_and_shift.detach()
    return Scaling(slope=float(log_slope.exp()), shift=float(shift))
