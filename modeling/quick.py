"""`quick`: the heads, trained on the cached states of a frozen encoder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from torch import Tensor

from eventx.document import Document
from eventx.items import flatten
from eventx.messages import Progress
from eventx.schema import Schema
from eventx.suggestions import Doubt
from modeling.decoding.decoder import Decoder
from modeling.encoding.encoder import Encoded
from modeling.encoding.frozen import FrozenEncoder
from modeling.headed import HeadedManifest, HeadedModel
from modeling.heads.examples import Example
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.survey import check_trainable, survey_labels
from modeling.interface import CheapModel
from modeling.manifest import read_manifest_as
from modeling.settings import HeadSettings
from modeling.training import descend, fit, one_thread, seeded

EPOCHS = 6
# In learning more: how often each new document is seen, the fewest steps, and the share of the usual learning rate.
TIMES_NEW_IS_SEEN = 3
LEAST_MORE_STEPS = 20
GENTLENESS = 0.3

Lesson = tuple[Tensor, Example]


class QuickModel(HeadedModel[HeadSettings], CheapModel):
    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: HeadSettings,
        progress: Progress,
    ) -> Self:
        check_trainable(train)
        train = [document for document in train if document.layers]
        read = _read_gold([*train, *dev], settings, progress)[: len(train)]
        labels = survey_labels(train, [layout for _, layout in read], schema)
        lessons = _lessons(train, read, labels)
        width = read[0][0].shape[1]
        with seeded(settings.seed):
            model = cls(
                HeadedManifest[HeadSettings](model="quick", settings=settings, input_width=width, labels=labels)
            )
            steps = max(settings.min_steps, (settings.epochs or EPOCHS) * len(lessons))
            model._fit(lessons, steps, 1, progress, model.watch(dev, schema))
        model.tune(dev, progress)
        return model

    def learn_more(
        self, new: Sequence[Document], known: Sequence[Document], dev: Sequence[Document], progress: Progress
    ) -> None:
        """The thresholds stay, since choosing them takes longer than this does."""
        settings, labels = self.manifest.settings, self.manifest.labels
        read = _read_gold([*new, *known], settings, progress)
        lessons = _lessons(new, read[: len(new)], labels) * TIMES_NEW_IS_SEEN + _lessons(
            known, read[len(new) :], labels
        )
        if lessons:
            with seeded(settings.seed + len(lessons)):
                self._fit(lessons, max(LEAST_MORE_STEPS, len(lessons)), GENTLENESS, progress)
        self.tune(dev, progress, thresholds_too=False)

    def second_guess(self, gold: Iterable[Document], progress: Progress) -> Iterator[list[Doubt]]:
        for document, encoded, layout in self.read(gold, progress):
            doubts = []
            if len(encoded.states):
                with one_thread():
                    decoder = Decoder(self.heads, self.manifest.calibration, encoded.states, layout)
                    doubts = decoder.second_guess(flatten(document))
            yield doubts

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(read_manifest_as(HeadedManifest[HeadSettings], folder))
        model.load_weights(folder)
        return model

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        return FrozenEncoder(self.manifest.settings).encode(texts, progress, is_gold=is_gold)

    def _fit(
        self,
        lessons: Sequence[Lesson],
        steps: int,
        pace: float,
        progress: Progress,
        dev_f1: Callable[[], float] | None = None,
    ) -> None:
        settings = self.manifest.settings
        with one_thread():
            fit(
                self.heads,
                lessons,
                lambda lesson: descend(self.heads.loss(*lesson)),
                steps=steps,
                learning_rates={part: pace * rate for part, rate in self.heads.learning_rates(settings).items()},
                seed=settings.seed,
                progress=progress,
                dev_f1=dev_f1,
            )


def _read_gold(gold: Sequence[Document], settings: HeadSettings, progress: Progress) -> list[tuple[Tensor, Layout]]:
    read = zip(gold, FrozenEncoder(settings).encode_gold(gold, progress), strict=True)
    return [(encoded.states, Layout.of(document.text, encoded.offsets)) for document, encoded in read]


def _lessons(gold: Sequence[Document], read: Sequence[tuple[Tensor, Layout]], labels: LabelSpace) -> list[Lesson]:
    return [
        (states, Example.of(document, layout, labels))
        for document, (states, layout) in zip(gold, read, strict=True)
        if len(states)
    ]
