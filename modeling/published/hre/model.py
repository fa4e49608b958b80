"""`hre`, on the cached states of a frozen encoder."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Self

from torch import Tensor, nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress
from eventx.schema import Schema
from modeling.encoding.frozen import FrozenEncoder
from modeling.encoding.precision import choose_hardware
from modeling.encoding.windows import in_groups
from modeling.interface import NothingToLearnError
from modeling.published.base import CHARACTERS_AT_ONCE, Given, PublishedManifest, PublishedModel, training
from modeling.published.hre.forms import Form, draw_up_forms
from modeling.published.hre.items import record_items
from modeling.published.hre.memory import Memory, taught
from modeling.published.hre.network import RecordNetwork
from modeling.published.hre.parts import Part, Record, gold_records, split_parts
from modeling.published.hre.reading import Found, Reader
from modeling.published.settings import RecordSettings
from modeling.training import descend, one_thread

CELLS_IN_A_STEP = 50
NO_ARGUMENTS = Message(
    "There is nothing to learn from: no training document has an event with a mention as its argument.",
    "没有可学习的内容：训练文档中没有以要素为论元的事件。",
)


class RecordManifest(PublishedManifest):
    settings: RecordSettings
    input_width: int
    forms: list[Form]


class Lesson(NamedTuple):
    part: Part
    records: list[list[Record]]

    @property
    def size(self) -> int:
        """A part with no records costs time too."""
        return max(sum(len(record) for own in self.records for record in own), self.part.length // 100)


class RecordModel(PublishedModel):
    manifest_class = RecordManifest
    manifest: RecordManifest

    def __init__(self, manifest: RecordManifest) -> None:
        self.manifest, settings = manifest, manifest.settings
        slots = 1 + max(slot.number for form in manifest.forms for slot in form.slots)
        self._encoder, device = FrozenEncoder(settings), choose_hardware(settings.precision).device
        self.network = RecordNetwork(manifest.input_width, len(manifest.forms), slots, settings).eval().to(device)
        self.weights = nn.ModuleDict({"network": self.network})

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: RecordSettings,
        progress: Progress,
    ) -> Self:
        gold = [document for document in train if Layer.ARGUMENTS in document.layers]
        forms = draw_up_forms(gold, schema)
        if not any(slot.role for form in forms for slot in form.slots):
            raise NothingToLearnError(NO_ARGUMENTS)
        read = FrozenEncoder(settings).encode_gold(gold, progress)
        manifest = RecordManifest(
            model="hre",
            settings=settings,
            label_schema=schema,
            layers=[Layer.MENTIONS, Layer.EVENTS, Layer.ARGUMENTS],
            input_width=read[0].states.shape[1],
            forms=forms,
        )
        lessons = [
            Lesson(part, gold_records(part, items, forms))
            for document, items, encoded in zip(gold, map(flatten, gold), read, strict=True)
            for part in split_parts(document.text, encoded)
        ]
        if not lessons:  # every text is blank
            raise NothingToLearnError(NO_ARGUMENTS)
        random.Random(settings.seed).shuffle(lessons)
        with training(settings, schema, gold) as checkpoint, one_thread(when=settings.size == "small"):
            model, batches = cls(manifest), list(in_groups(lessons, lambda own: own.size, CELLS_IN_A_STEP))
            model.practise(batches, lambda batch: descend(model.loss(batch)), dev, checkpoint, progress)
        model.tune(dev, progress)
        return model

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        questions = [
            question
            for number, lesson in enumerate(batch)
            for at, (form, records) in enumerate(zip(self.manifest.forms, lesson.records, strict=True))
            for question in taught(Memory(number, at), form, records)
        ]
        read = self.network.encoder([own.part for own in batch])
        return self.network.loss(read, questions) / CELLS_IN_A_STEP

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        read, schema = self._encoder.encode(texts, progress), self.manifest.label_schema
        parts = [(number, part) for number, encoded in enumerate(read) for part in split_parts(texts[number], encoded)]
        records: list[list[Found]] = [[] for _ in texts]
        for group in in_groups(parts, lambda own: own[1].length, CHARACTERS_AT_ONCE):
            with one_thread(when=self.manifest.settings.size == "small"):
                read_out = Reader(
                    self.network, self.manifest.forms, schema, [(part, given[number]) for number, part in group]
                ).records()
            for (number, _), found in zip(group, read_out, strict=True):
                records[number] += found
        return [record_items(own, schema) for own in records]
