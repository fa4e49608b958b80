"""Likely mistakes in gold: each document is judged by a `quick` that has not seen it."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from eventx.document import Document
from eventx.messages import Message, Progress, no_progress
from eventx.schema import Schema
from eventx.suggestions import Doubt
from modeling.interface import CheapModel
from modeling.registry import CHEAP_MODEL, train_model

FOLDS = 3
FEWEST_TO_CHECK = 2 * FOLDS
MOST_TRAINED_ON = 1_000  # more would cost time, and hardly change which items stand out
CHECKING = Message("Checking the gold", "正在检查金标")


def likely_mistakes(
    gold: Sequence[Document],
    schema: Schema,
    count: int,
    progress: Progress = no_progress,
    is_wanted: Callable[[Document, Doubt], bool] = lambda document, doubt: True,
    settings: Mapping[str, object] | None = None,
) -> list[tuple[Document, Doubt]]:
    """The likeliest first."""
    wanted = (own for own in _doubts(gold, schema, settings, progress) if is_wanted(*own))
    return heapq.nlargest(count, wanted, key=lambda own: own[1].weight)


def _doubts(
    gold: Sequence[Document], schema: Schema, settings: Mapping[str, object] | None, progress: Progress
) -> Iterator[tuple[Document, Doubt]]:
    for fold in range(FOLDS):
        of_part = partial(_tell, progress, Message(f"Part {fold + 1} of {FOLDS}: ", f"第 {fold + 1}/{FOLDS} 部分："))
        judged, others = gold[fold::FOLDS], [own for number, own in enumerate(gold) if number % FOLDS != fold]
        model = train_model(CHEAP_MODEL, others[-MOST_TRAINED_ON:], schema=schema, settings=settings, progress=of_part)
        assert isinstance(model, CheapModel)
        for done, (document, doubts) in enumerate(zip(judged, model.second_guess(judged, of_part), strict=True), 1):
            of_part(CHECKING, done, len(judged))
            yield from ((document, doubt) for doubt in doubts)


def _tell(progress: Progress, part: Message, /, stage: Message, done: int, total: int, **figures: float) -> None:
    progress(part + stage, done, total)
