"""`bigru-matt`, on the cached states of a frozen encoder."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Self

import torch
from torch import Tensor, nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress
from eventx.schema import Schema
from eventx.suggestions import suggested_link
from modeling.encoding.frozen import FrozenEncoder
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.survey import survey_labels
from modeling.interface import NothingToLearnError
from modeling.published.base import Given, PublishedManifest, PublishedModel, training
from modeling.published.batching import run_in_batches, training_batches
from modeling.published.bigru_matt.network import MattNetwork
from modeling.published.bigru_matt.sentences import Batch, Sentence, SentenceReader
from modeling.published.chinese import parts_of_speech
from modeling.published.settings import MattSettings
from modeling.training import descend, one_thread

ADADELTA = partial(torch.optim.Adadelta, rho=0.95, foreach=True)
NO_ARGUMENTS = Message(
    "bigru-matt has nothing to learn from: no training sentence has a trigger with an argument.",
    "bigru-matt 没有可学习的内容：训练文档中没有任何句子同时含有触发词及其论元。",
)


class MattManifest(PublishedManifest):
    settings: MattSettings
    input_width: int
    labels: LabelSpace
    parts_of_speech: list[str]


class MattModel(PublishedModel):
    manifest_class = MattManifest
    manifest: MattManifest

    def __init__(self, manifest: MattManifest) -> None:
        self.manifest, self.reader = manifest, SentenceReader(manifest.labels, manifest.parts_of_speech)
        parts = len(manifest.parts_of_speech)
        self.network = MattNetwork(manifest.input_width, parts, manifest.labels, manifest.settings).eval()
        self.weights = nn.ModuleDict({"network": self.network})

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: MattSettings,
        progress: Progress,
    ) -> Self:
        gold = [document for document in train if Layer.ARGUMENTS in document.layers]
        if not any(event.trigger and event.arguments for document in gold for event in document.events or []):
            raise NothingToLearnError(NO_ARGUMENTS)
        read = list(zip(gold, FrozenEncoder(settings).encode_gold(gold, progress), strict=True))
        manifest = MattManifest(
            model="bigru-matt",
            settings=settings,
            label_schema=schema,
            layers=[Layer.ARGUMENTS],
            input_width=read[0][1].states.shape[1],
            labels=survey_labels(gold, [Layout.of(own.text, encoded.offsets) for own, encoded in read], schema),
            parts_of_speech=sorted({part for document in gold for part in parts_of_speech(document.text)}),
        )
        with training(settings, schema, gold) as checkpoint, one_thread():
            model = cls(manifest)
            sentences = [one for own, encoded in read for one in model.reader.read(own.text, encoded, flatten(own))]
            if not any(sentence.roles.any() for sentence in sentences):
                raise NothingToLearnError(NO_ARGUMENTS)
            batches = training_batches(sentences, _length, _triggers, settings.batch_size, settings.seed)

            def backpropagate(batch: list[Sentence]) -> float:
                return descend(model.network.loss(Batch.of(batch, model.reader.allowed_links)))

            model.practise(batches, backpropagate, dev, checkpoint, progress, ADADELTA)
        model.tune(dev, progress)
        return model

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        encoded = FrozenEncoder(self.manifest.settings).encode(texts, progress)
        by_text = [
            list(self.reader.read(text, own, spans or []))
            for text, own, spans in zip(texts, encoded, given, strict=True)
        ]
        with one_thread():
            found = iter(run_in_batches([*chain(*by_text)], _length, self._arguments, _triggers))
        return [[argument for _ in sentences for argument in next(found)] for sentences in by_text]

    def _arguments(self, sentences: list[Sentence]) -> list[list[Item]]:
        batch = Batch.of(sentences, self.reader.allowed_links)
        return decode(sentences, batch, self.network(batch).softmax(-1), self.manifest.labels.names("argument"))


def decode(sentences: Sequence[Sentence], batch: Batch, chances: Tensor, roles: Sequence[str]) -> list[list[Item]]:
    """Each sentence's arguments, from the chances of NONE and of each role: [pairs, 1 + roles]."""
    (rows, columns), best = batch.allowed[..., 0].nonzero().T, chances.max(-1)
    table = (batch.sentence[rows], batch.span[rows], batch.candidates[rows, columns, 2], best.indices, best.values)
    found: list[list[Item]] = [[] for _ in sentences]
    for number, event, filler, role, chance in zip(*(own[best.indices > 0].tolist() for own in table), strict=True):
        spans = sentences[number].items
        found[number].append(suggested_link("argument", roles[role - 1], spans[event], spans[filler], chance))
    return found


def _length(sentence: Sentence) -> int:
    return len(sentence.states)


def _triggers(sentence: Sentence) -> int:
    return sum(item.kind == "event" for item in sentence.items)
