"""The steps by which an encoder and its heads learn together."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import nn

from eventx.messages import Progress
from modeling.checkpoints import Checkpoint
from modeling.encoding.adapters import Adapters
from modeling.encoding.encoder import Encoder, Window
from modeling.heads.examples import Example
from modeling.heads.network import Heads
from modeling.settings import JointSettings
from modeling.training import fit

LEAST_TOKENS_IN_A_STEP = 160  # single sentences would leave the matrix products too small to be fast


class Lesson(NamedTuple):
    windows: list[Window]
    example: Example


def fine_tune(
    encoder: Encoder,
    adapters: Adapters,
    heads: Heads,
    lessons: Sequence[Lesson],
    settings: JointSettings,
    checkpoint: Checkpoint,
    progress: Progress,
) -> None:
    network = nn.ModuleList([heads, adapters])

    def masked(window: Window) -> Window:
        is_hidden = torch.rand(len(window)) < settings.masking
        return torch.tensor(window).masked_fill(is_hidden, encoder.tokenizer.mask_id).tolist()

    def backpropagate(step: list[Lesson]) -> None:
        network.zero_grad()  # of a try that ran out of memory
        states = torch.cat(encoder.read([masked(window) for lesson in step for window in lesson.windows]))
        parts = states.split([len(lesson.example.layout.starts) for lesson in step])
        torch.stack(
            [heads.loss(part, lesson.example) for part, lesson in zip(parts, step, strict=True)]
        ).sum().backward()

    steps = list(_steps(random.Random(settings.seed).sample(lessons, len(lessons))))
    fit(
        network,
        steps,
        lambda step: encoder.within_memory(partial(backpropagate, step)),
        steps=max(settings.min_steps, settings.epochs * len(steps)),
        learning_rates=heads.learning_rates(settings) | {adapters: settings.encoder_learning_rate},
        seed=settings.seed,
        progress=progress,
        checkpoint=checkpoint,
    )
    adapters.cpu()


def _steps(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    step: list[Lesson] = []
    for lesson in lessons:
        step.append(lesson)
        if sum(len(own.example.layout.starts) for own in step) >= LEAST_TOKENS_IN_A_STEP:
            yield step
            step = []
    if step:
        yield step
