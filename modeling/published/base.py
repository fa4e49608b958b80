"""What the published models share: batches of documents in, calibrated suggestions out, and a resumable training."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import BaseModel
from torch import nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import EventXError, Message, Progress, no_progress
from eventx.schema import Schema
from eventx.suggestions import RunnersUp, Suggestions
from modeling.checkpoints import Checkpoint, checkpoint_folder
from modeling.encoding.windows import in_groups
from modeling.heads.calibration import Calibration, calibrate
from modeling.manifest import Manifest, read_manifest_as
from modeling.published.judging import by_kind, judge, logits
from modeling.published.settings import PublishedSettings
from modeling.settings import Settings
from modeling.stored import DEV_CHARACTERS, TUNING, StoredModel, spread
from modeling.training import ADAM_W, Batch, MakeOptimizer, fit, repeatable, seeded

CHARACTERS_AT_ONCE = 8_000

Given = list[Item] | None  # a document's spans, or None if the model is to find them


class PublishedManifest(Manifest):
    settings: PublishedSettings
    label_schema: Schema
    layers: list[Layer]
    calibration: Calibration = Calibration()


class PublishedModel(StoredModel):
    manifest_class: ClassVar[type[PublishedManifest]]
    manifest: PublishedManifest

    @abstractmethod
    def __init__(self, manifest: Any) -> None: ...

    @abstractmethod
    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        """Each text's new items. Confidences are the network's own, and a link's takes its ends for granted."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(read_manifest_as(cls.manifest_class, folder))
        model.load_weights(folder)
        return model

    @property
    def layers(self) -> list[Layer]:
        return self.manifest.layers

    @property
    def span_threshold(self) -> float:
        """A span that it finds with less confidence is only a runner-up."""
        return 0

    def link_threshold(self, type: str, *, given_spans: bool) -> float:
        return 0

    def learning_rates(self) -> dict[nn.Module, float]:
        return {self.weights["network"]: self.manifest.settings.learning_rate}

    def practise(
        self,
        batches: Sequence[Batch],
        backpropagate: Callable[[Batch], float],
        dev: Sequence[Document],
        checkpoint: Checkpoint,
        progress: Progress,
        make_optimizer: MakeOptimizer = ADAM_W,
    ) -> None:
        settings = self.manifest.settings
        fit(
            self.weights,
            batches,
            backpropagate,
            steps=max(settings.min_steps, settings.epochs * len(batches)),
            learning_rates=self.learning_rates(),
            seed=settings.seed,
            progress=progress,
            checkpoint=checkpoint,
            dev_f1=self.watch(dev, self.manifest.label_schema),
            make_optimizer=make_optimizer,
        )

    def suggest(
        self,
        documents: Iterable[Document],
        *,
        given_spans: bool = False,
        with_runners_up: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Suggestions]:
        if not (given_spans or self.finds_spans):
            raise EventXError(_needs_spans(self.manifest.model))
        for _, given, found in self._found(documents, given_spans, progress):
            found = self._calibrated(found)
            doubtful = [own for own in found if not own.is_link and (own.confidence or 0) < self.span_threshold]
            ids = {span.id for span in doubtful}
            pending = [own for own in found if own.source in ids or own.target in ids]
            ids.update(link.id for link in pending)
            links = (own for own in found if own.is_link and own.id not in ids)
            weak = [
                own for own in links if (own.confidence or 0) < self.link_threshold(own.type, given_spans=given_spans)
            ]
            ids.update(link.id for link in weak)
            runners_up = (
                RunnersUp(spans=doubtful, pending_links=pending, links=weak) if with_runners_up else RunnersUp()
            )
            yield Suggestions(items=given + [own for own in found if own.id not in ids], runners_up=runners_up)

    def tune(self, dev: Sequence[Document], progress: Progress) -> None:
        progress(TUNING, 0, 0)
        judged = self._found(spread(dev, DEV_CHARACTERS), not self.finds_spans, progress)
        self.manifest.calibration = calibrate(judge(*own, self.manifest.label_schema) for own in judged)

    def _found(
        self, documents: Iterable[Document], given_spans: bool, progress: Progress
    ) -> Iterator[tuple[Document, list[Item], list[Item]]]:
        for group in in_groups(documents, lambda document: len(document.text), CHARACTERS_AT_ONCE):
            given = [[own for own in flatten(d) if own.start is not None] if given_spans else None for d in group]
            with torch.no_grad():
                found = self.find([document.text for document in group], given, progress)
            yield from zip(group, (own or [] for own in given), found, strict=True)

    def _calibrated(self, found: list[Item]) -> list[Item]:
        chances: dict[str | None, float] = {}
        for kind, own in by_kind(found).items():
            scaled = self.manifest.calibration.chances(kind, logits(own))
            chances |= zip((item.id for item in own), scaled.tolist(), strict=True)
        for item in found:
            item.confidence = round(chances[item.id] * chances.get(item.source, 1) * chances.get(item.target, 1), 3)
        return found


@contextmanager
def training(
    settings: Settings, schema: Schema, gold: Sequence[Document], encoder: BaseModel | None = None
) -> Iterator[Checkpoint]:
    with checkpoint_folder([settings, encoder, schema, *gold]) as folder, seeded(settings.seed), repeatable():
        yield Checkpoint(folder / "model.pt")


def _needs_spans(name: str) -> Message:
    return Message(
        f"{name} finds no triggers or mentions itself. Give it documents that have them, with --given spans.",
        f"{name} 不识别触发词和要素。请提供已标注这些片段的文档，并加上 --given spans。",
    )
