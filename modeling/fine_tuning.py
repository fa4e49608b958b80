"""The steps by which an encoder and its heads learn together."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from eventx.messages import Progress
from modeling.checkpoints import Checkpoint
from modeling.encoding.adapters import Adapters
from modeling.encoding.encoder import Encoder
from modeling.encoding.windows import in_groups
from modeling.heads.judgements import total_loss
from modeling.heads.network import Heads
from modeling.lessons import Lesson, Variations
from modeling.settings import JointSettings
from modeling.training import descend, fit

LEAST_TOKENS_IN_A_STEP = 160  # single sentences would leave the matrix products too small to be fast


def fine_tune(
    encoder: Encoder,
    adapters: Adapters,
    heads: Heads,
    lessons: Sequence[Lesson],
    settings: JointSettings,
    checkpoint: Checkpoint,
    progress: Progress,
    dev_f1: Callable[[], float] | None,
) -> None:
    """Gold is seen in every epoch, and what a teacher labelled once in all."""
    network = nn.ModuleList([heads, adapters])
    lessons = random.Random(settings.seed).sample(lessons, len(lessons))
    gold = [lesson for lesson in lessons if not lesson.teachers_scores]
    variations = Variations(gold, encoder.tokenizer.mask_id, settings.masking, settings.swapping)

    def backpropagate(step: list[Lesson]) -> float:
        network.zero_grad()  # of a try that ran out of memory
        windows = [window for own in step for window in (own.windows if own.teachers_scores else variations.of(own))]
        parts = torch.cat(encoder.read(windows)).split([len(lesson.example.layout.starts) for lesson in step])
        return descend(torch.stack([_loss(heads, *own) for own in zip(parts, step, strict=True)]).sum())

    steps = list(_steps(gold))
    epochs = settings.epochs or _epochs_for(len(steps))
    taught = list(_steps([lesson for lesson in lessons if lesson.teachers_scores]))
    fit(
        network,
        steps * epochs + taught if taught else steps,
        lambda step: encoder.within_memory(partial(backpropagate, step)),
        steps=max(settings.min_steps, epochs * len(steps) + len(taught)),
        learning_rates=heads.learning_rates(settings) | {adapters: settings.encoder_learning_rate},
        seed=settings.seed,
        progress=progress,
        checkpoint=checkpoint,
        dev_f1=dev_f1,
    )


def _loss(heads: Heads, states: Tensor, lesson: Lesson) -> Tensor:
    judged = heads.judge(states, lesson.example)
    if lesson.teachers_scores:
        return total_loss(judged[name].loss_towards(scores) for name, scores in lesson.teachers_scores.items())
    # R-Drop (Liang et al. 2021), on the heads alone: two runs under dropout must also agree with each other.
    again = heads.judge(states, lesson.example)
    pairs = [(judged[name], again[name]) for name in judged]
    return total_loss(own.loss() + own.loss_towards(other) for pair in pairs for own, other in (pair, pair[::-1])) / 2


def _epochs_for(steps_in_one: int) -> int:
    """7 for a couple of hundred news reports, and 4 for five times as much text."""
    return max(2, round(7 * (200 / steps_in_one) ** 0.35))


def _steps(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    return in_groups(lessons, lambda lesson: len(lesson.example.layout.starts), LEAST_TOKENS_IN_A_STEP)
