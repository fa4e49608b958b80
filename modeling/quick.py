"""`quick`: the heads, trained on the cached states of a frozen encoder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from eventx.document import Document
from eventx.messages import Message, Progress
from eventx.schema import Schema
from modeling.encoding.encoder import Encoded
from modeling.encoding.frozen import FrozenEncoder
from modeling.headed import HeadedManifest, HeadedModel
from modeling.heads.examples import Example
from modeling.heads.layout import Layout
from modeling.heads.survey import check_trainable, survey_labels
from modeling.manifest import read_manifest_as
from modeling.settings import HeadSettings
from modeling.training import fit, one_thread, seeded

ENCODING = Message("Encoding documents", "正在编码文档")
EPOCHS = 6


class QuickModel(HeadedModel[HeadSettings]):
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
        texts = [document.text for document in (*train, *dev)]
        encoded: list[Encoded] = []
        for states in FrozenEncoder(settings).encode(texts, progress, is_gold=True):
            encoded.append(states)
            progress(ENCODING, len(encoded), len(texts))
        layouts = [Layout.of(document.text, own.offsets) for document, own in zip(train, encoded, strict=False)]
        labels = survey_labels(train, layouts, schema)
        examples = [
            (own.states, Example.of(document, layout, labels))
            for document, layout, own in zip(train, layouts, encoded, strict=False)
            if len(own.states)
        ]
        width = encoded[0].states.shape[1]
        with seeded(settings.seed), one_thread():
            model = cls(
                HeadedManifest[HeadSettings](model="quick", settings=settings, input_width=width, labels=labels)
            )
            fit(
                model.heads,
                examples,
                lambda example: model.heads.loss(*example).backward(),
                steps=max(settings.min_steps, (settings.epochs or EPOCHS) * len(examples)),
                learning_rates=model.heads.learning_rates(settings),
                seed=settings.seed,
                progress=progress,
            )
        model.tune(dev, progress)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(read_manifest_as(HeadedManifest[HeadSettings], folder))
        model.load_weights(folder)
        return model

    def encode(self, texts: Iterable[str], progress: Progress) -> Iterator[Encoded]:
        return FrozenEncoder(self.manifest.settings).encode(texts, progress)
