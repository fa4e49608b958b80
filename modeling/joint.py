"""`joint`: the heads and the encoder, trained together."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from eventx.document import Document
from eventx.messages import EventXError, Message, Progress
from eventx.schema import Schema
from modeling.checkpoints import Checkpoint, checkpoint_folder
from modeling.distillation import choose_passages, teach
from modeling.encoding.encoder import Encoded
from modeling.encoding.tuned import Pedigree, TunedEncoder, load_unchanged
from modeling.fine_tuning import fine_tune
from modeling.headed import HeadedManifest, HeadedModel
from modeling.heads.examples import Example
from modeling.heads.layout import Layout
from modeling.heads.survey import check_trainable, survey_labels
from modeling.lessons import Lesson
from modeling.manifest import read_manifest, read_manifest_as
from modeling.settings import JointSettings
from modeling.training import repeatable, seeded

NOTHING_TO_TEACH = Message(
    "A teacher needs size=small, and unlabelled documents to label.",
    "使用教师模型须设置 size=small，并提供未标注文档。",
)
UNFIT_TEACHER = Message(
    "The teacher must be a joint model trained on the same documents, with the same encoder.",
    "教师模型必须是用相同文档、相同编码器训练的 joint 模型。",
)


class JointManifest(HeadedManifest[JointSettings]):
    pedigree: Pedigree


class JointModel(HeadedModel[JointSettings]):
    def __init__(self, manifest: JointManifest) -> None:
        super().__init__(manifest)
        self._encoder = TunedEncoder(manifest.settings, manifest.pedigree, manifest.settings.adapter_rank)
        self.adapters = self.weights["adapters"] = self._encoder.adapters

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: JointSettings,
        progress: Progress,
    ) -> Self:
        """The small size also learns from the documents of `train` that have no labels, by way of a teacher."""
        check_trainable(train)
        gold = [document for document in train if document.layers]
        pool = [document.text for document in train if not document.layers and settings.learns_from_unlabelled]
        passages = choose_passages(pool, [document.text for document in gold], settings.taught_characters)
        if settings.teacher and not passages:
            raise EventXError(NOTHING_TO_TEACH)
        with checkpoint_folder([settings, schema, *gold, *passages]) as checkpoints:
            teacher = None
            if settings.teacher:
                teacher = cls._load_teacher(Path(settings.teacher), settings)
            elif passages:
                teacher = cls._train(gold, dev, schema, settings.of_teacher(), checkpoints / "teacher", progress)
                teacher.tune(dev, progress)
            model = cls._train(gold, dev, schema, settings, checkpoints / "model", progress, teacher, passages)
            model.tune(dev, progress)
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = cls(read_manifest_as(JointManifest, folder))
        model.load_weights(folder)
        return model

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        return self._encoder.encode(texts, progress)

    @classmethod
    def _train(
        cls,
        gold: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: JointSettings,
        checkpoints: Path,
        progress: Progress,
        teacher: Self | None = None,
        passages: Sequence[Document] = (),
    ) -> Self:
        encoder = load_unchanged(settings, progress)
        tokenized = [encoder.tokenize(document.text) for document in gold]
        layouts = [Layout.of(document.text, own.offsets) for document, own in zip(gold, tokenized, strict=True)]
        labels = survey_labels(gold, layouts, schema)
        lessons = [
            Lesson(own.windows, Example.of(document, layout, labels))
            for document, layout, own in zip(gold, layouts, tokenized, strict=True)
            if own.windows
        ]
        if teacher:
            if teacher.manifest.labels.model_dump() != labels.model_dump():
                raise EventXError(UNFIT_TEACHER)
            lessons += teach(teacher, passages, encoder, progress)
        manifest = JointManifest(
            model="joint",
            settings=settings,
            input_width=encoder.transformer.width,
            labels=labels,
            pedigree=Pedigree.of(encoder),
        )
        with seeded(settings.seed), repeatable():
            model = cls(manifest)
            checkpoint, dev_f1 = Checkpoint(checkpoints / f"{model._encoder.key}.pt"), model.watch(dev, schema)
            with model._encoder.learning_on(encoder):
                fine_tune(encoder, model.adapters, model.heads, lessons, settings, checkpoint, progress, dev_f1)
        return model

    @classmethod
    def _load_teacher(cls, folder: Path, student: JointSettings) -> Self:
        teacher = cls.load(folder) if read_manifest(folder).model == "joint" else None
        if not teacher or teacher.manifest.settings.encoder != student.encoder:
            raise EventXError(UNFIT_TEACHER)
        return teacher
