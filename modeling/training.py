"""The training loop that all models share."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from eventx.messages import Message, Progress
from modeling.checkpoints import Checkpoint

Batch = TypeVar("Batch")
MakeOptimizer = Callable[[list[dict[str, Any]]], torch.optim.Optimizer]

TRAINING = Message("Training", "正在训练")
WARM_UP_SHARE = 0.06
ADAM_W = partial(torch.optim.AdamW, weight_decay=0.05, fused=True)
LOOKS_AT_DEV = 8
LEAST_STEPS_BETWEEN_LOOKS = 50


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seeds torch without disturbing the caller's own random numbers."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


@contextmanager
def repeatable() -> Iterator[None]:
    """On several threads, torch would otherwise add up the gradients of a row that is read twice in any order."""
    was_on, only_warned = (
        torch.are_deterministic_algorithms_enabled(),
        torch.is_deterministic_algorithms_warn_only_enabled(),
    )
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_on, warn_only=only_warned)


@contextmanager
def one_thread(*, when: bool = True) -> Iterator[None]:
    """For small layers. More threads gain them a tenth on an idle machine, and lose threefold on a busy one."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if when else threads)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def fit(
    network: nn.Module,
    batches: Sequence[Batch],
    backpropagate: Callable[[Batch], float],
    *,
    steps: int,
    learning_rates: Mapping[nn.Module, float],
    seed: int,
    progress: Progress,
    checkpoint: Checkpoint | None = None,
    dev_f1: Callable[[], float] | None = None,
    make_optimizer: MakeOptimizer = ADAM_W,
) -> None:
    """`backpropagate` returns the loss. `learning_rates` gives the peak rate of each part of `network` that learns.

    Resumed from a checkpoint, it ends with the same weights as if it had never stopped.
    """
    groups = [{"params": list(part.parameters()), "lr": rate} for part, rate in learning_rates.items()]
    optimizer = make_optimizer(groups)
    done = checkpoint.restore(network, optimizer) if checkpoint else 0
    network.train()
    for step, batch in enumerate(islice(_shuffled_forever(batches, seed), done, steps), done + 1):
        for group, peak in zip(optimizer.param_groups, learning_rates.values(), strict=True):
            group["lr"] = peak * min(step / (WARM_UP_SHARE * steps), 1 - (step - 1) / steps)
        figures = {"loss": backpropagate(batch)}
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        if checkpoint and (checkpoint.is_due or step == steps):
            checkpoint.save(network, optimizer, step)
        if dev_f1 and (step == steps or step % max(steps // LOOKS_AT_DEV, LEAST_STEPS_BETWEEN_LOOKS) == 0):
            network.eval()
            with torch.random.fork_rng(devices=[]):
                figures["dev_f1"] = dev_f1()
            network.train()
        progress(TRAINING, step, steps, **figures)
    network.eval()


def descend(loss: Tensor) -> float:
    loss.backward()
    return float(loss.detach())


def _shuffled_forever(batches: Sequence[Batch], seed: int) -> Iterator[Batch]:
    shuffler = random.Random(seed)
    while True:
        yield from shuffler.sample(batches, len(batches))
