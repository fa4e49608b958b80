"""`joint`: the heads and the encoder, trained together."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from eventx.document import Document
from eventx.messages import EventXError, Message, Progress
from eventx.schema import Schema
from modeling.checkpoints import Checkpoint, checkpoint_folder
from modeling.encoding.adapters import Adapters, matrix_shapes
from modeling.encoding.encoder import LOADING, Encoded, Encoder
from modeling.encoding.precision import choose_hardware
from modeling.encoding.pretrained import load_pretrained
from modeling.fine_tuning import Lesson, fine_tune
from modeling.headed import HeadedManifest, HeadedModel
from modeling.heads.examples import Example
from modeling.heads.layout import Layout
from modeling.heads.survey import check_trainable, survey_labels
from modeling.manifest import read_manifest_as
from modeling.settings import JointSettings
from modeling.training import seeded


class JointManifest(HeadedManifest[JointSettings]):
    matrix_shapes: list[tuple[int, int]]


class JointModel(HeadedModel[JointSettings]):
    def __init__(self, manifest: JointManifest) -> None:
        super().__init__(manifest)
        self.adapters = Adapters(manifest.matrix_shapes, manifest.settings.adapter_rank)
        self.weights["adapters"] = self.adapters
        self._encoder: Encoder | None = None

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: JointSettings,
        progress: Progress,
    ) -> Self:
        check_trainable(train)
        hardware = choose_hardware(settings.precision)
        with checkpoint_folder([settings, schema, *train]) as checkpoints:
            progress(LOADING, 0, 0)
            encoder = Encoder(*load_pretrained(settings.encoder, settings.depths), hardware.device)
            train = [document for document in train if document.layers]
            tokenized = [encoder.tokenize(document.text) for document in train]
            layouts = [Layout.of(document.text, own.offsets) for document, own in zip(train, tokenized, strict=True)]
            manifest = JointManifest(
                model="joint",
                settings=settings,
                input_width=encoder.transformer.width,
                labels=survey_labels(train, layouts, schema),
                matrix_shapes=matrix_shapes(encoder.transformer),
            )
            lessons = [
                Lesson(own.windows, Example.of(document, layout, manifest.labels))
                for document, layout, own in zip(train, layouts, tokenized, strict=True)
                if own.windows
            ]
            with seeded(settings.seed):
                model = cls(manifest)
                model.adapters.attach(encoder.transformer, hardware)
                checkpoint = Checkpoint(checkpoints / f"{hardware.precision}.pt")
                fine_tune(encoder, model.adapters, model.heads, lessons, settings, checkpoint, progress)
            del encoder
            model.tune(dev, progress)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(read_manifest_as(JointManifest, folder))
        model.load_weights(folder)
        return model

    def encode(self, texts: Iterable[str], progress: Progress) -> Iterator[Encoded]:
        if self._encoder is None:
            progress(LOADING, 0, 0)
            settings = self.manifest.settings
            hardware = choose_hardware(settings.precision)
            tokenizer, transformer = load_pretrained(settings.encoder, settings.depths)
            if matrix_shapes(transformer) != self.adapters.shapes:
                raise EventXError(_other_encoder(settings.encoder))
            self.adapters.merge(transformer, hardware)
            self._encoder = Encoder(tokenizer, transformer, hardware.device)
        return self._encoder.encode(texts)


def _other_encoder(name: str) -> Message:
    return Message(
        f"{name} is no longer the encoder that this model was trained with. Put that one back, or train again.",
        f"{name} 已不是训练此模型时所用的编码器。请恢复原编码器，或重新训练。",
    )
