"""`cnn-bigru-crf`, with its encoder fine-tuned or frozen."""

import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

from torch import Tensor, nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress
from eventx.schema import Schema
from modeling.encoding.frozen import FrozenEncoder
from modeling.encoding.teaching import CachedGold, GoldWithGradients
from modeling.encoding.tuned import Pedigree, TunedEncoder
from modeling.encoding.windows import in_groups
from modeling.interface import NothingToLearnError
from modeling.layers.padding import mask_of, pad
from modeling.published.base import Given, PublishedManifest, PublishedModel, training
from modeling.published.batching import run_in_batches
from modeling.published.cnn_bigru_crf.network import OneStack, TwoStacks
from modeling.published.cnn_bigru_crf.passages import Passage, PassageDecoder, Reading, Tags, split_passages
from modeling.published.settings import CausalSettings
from modeling.published.trigger_types import TriggerTypes
from modeling.training import descend, fit, one_thread

LAYERS = [Layer.EVENTS, Layer.RELATIONS]
TOKENS_IN_A_STEP = 600


class CausalManifest(PublishedManifest):
    settings: CausalSettings
    input_width: int
    pedigree: Pedigree | None
    relation: str
    trigger_types: TriggerTypes


class Unread(NamedTuple):
    states: Tensor
    letter_bonus: Tensor


class CausalModel(PublishedModel):
    manifest_class = CausalManifest
    manifest: CausalManifest

    def __init__(self, manifest: CausalManifest) -> None:
        self.manifest, settings = manifest, manifest.settings
        self.decoder = PassageDecoder(manifest.label_schema, manifest.relation, manifest.trigger_types)
        self.network = (TwoStacks if settings.stacks == 2 else OneStack)(manifest.input_width, settings).eval()
        self.weights = nn.ModuleDict({"network": self.network})
        self._encoder: FrozenEncoder | TunedEncoder = FrozenEncoder(settings)
        if manifest.pedigree:
            self._encoder = TunedEncoder(settings, manifest.pedigree, settings.adapter_rank)
            self.weights["adapters"] = self._encoder.adapters

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: CausalSettings,
        progress: Progress,
    ) -> Self:
        gold = [document for document in train if set(LAYERS) <= set(document.layers)]
        relation = _relation_to_learn(gold, schema, settings.relation)
        source = (GoldWithGradients if settings.encoder_learning_rate else CachedGold)(gold, settings, progress)
        lessons = [_lesson(*own, relation, settings) for own in zip(gold, source.offsets, strict=True)]
        manifest = CausalManifest(
            model="cnn-bigru-crf",
            settings=settings,
            label_schema=schema,
            layers=LAYERS,
            input_width=source.width,
            pedigree=source.pedigree,
            relation=relation,
            trigger_types=TriggerTypes.of(gold),
        )
        numbers = random.Random(settings.seed).sample(range(len(gold)), len(gold))
        steps = list(
            in_groups(filter(lessons.__getitem__, numbers), lambda own: len(source.offsets[own]), TOKENS_IN_A_STEP)
        )

        def backpropagate(step: list[int]) -> float:
            model.weights.zero_grad()  # of a try that ran out of memory
            read = zip(step, source.read(step), strict=True)
            states, tags = zip(
                *((own[window], tags) for number, own in read for window, tags in lessons[number]), strict=True
            )
            padded = Tags(*map(pad, zip(*tags, strict=True)))
            return descend(model.network.loss(pad(states), mask_of(states), padded).mean())

        with training(settings, schema, gold, source.pedigree) as checkpoint:
            model = cls(manifest)
            rates = {"network": settings.learning_rate, "adapters": settings.encoder_learning_rate}
            with source.teaching(model._encoder):
                fit(
                    model.weights,
                    steps,
                    lambda step: source.within_memory(partial(backpropagate, step)),
                    steps=max(settings.min_steps, settings.epochs * len(steps)),
                    learning_rates={part: rates[name] for name, part in model.weights.items()},
                    seed=settings.seed,
                    progress=progress,
                    checkpoint=checkpoint,
                    dev_f1=model.watch(dev, schema),
                )
        model.tune(dev, progress)
        return model

    @property
    def only_relation(self) -> str:
        return self.manifest.relation

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        passages, unread, settings = list[tuple[int, Passage]](), [], self.manifest.settings
        for number, encoded in enumerate(self._encoder.encode(texts, progress)):
            spans = given[number]
            for passage in split_passages(texts[number], encoded.offsets, spans or [], settings.passage_tokens):
                bonus = passage.letter_bonus(settings.leaning, is_given=spans is not None)
                passages.append((number, passage))
                unread.append(Unread(encoded.states[passage.window], bonus))
        with one_thread():
            readings = run_in_batches(unread, lambda own: len(own.states), self._read)
        found: list[list[Item]] = [[] for _ in texts]
        for (number, passage), reading in zip(passages, readings, strict=True):
            found[number] += self.decoder.items(passage, reading, is_given=given[number] is not None)
        return found

    def _read(self, batch: list[Unread]) -> list[Reading]:
        states, bonus = zip(*batch, strict=True)
        tags, *chances = self.network(pad(states), mask_of(states), pad(bonus))
        return [
            Reading(Tags(*(part[row, :length] for part in tags)), *(part[row, :length] for part in chances))
            for row, length in enumerate(map(len, states))
        ]


def _lesson(document: Document, offsets: Tensor, relation: str, settings: CausalSettings) -> list[tuple[slice, Tags]]:
    items = flatten(document)
    links = [item for item in items if item.kind == "relation" and item.type == relation]
    passages = split_passages(document.text, offsets, items, settings.passage_tokens)
    return [(passage.window, passage.gold_tags(links)) for passage in passages]


def _relation_to_learn(gold: Sequence[Document], schema: Schema, wanted: str | None) -> str:
    seen = set()
    for document in gold:
        triggers = {event.id for event in document.events or [] if event.trigger}
        seen |= {own.type for own in document.relations or [] if {own.source, own.target} <= triggers}
    usable = [own for own in schema.relation_types if own.id in seen and own.directed]
    for own in usable:
        if wanted in (own.id, own.file_name, own.name.en, own.name.zh) if wanted else own.group == "causal":
            return own.id
    names = ", ".join(own.file_name for own in usable)
    cause = Message(
        f"There is nothing to learn from: no training document joins two triggers by {wanted or 'a causal relation'}.",
        f"没有可学习的内容：训练文档中没有连接两个触发词的{wanted or '因果'}关系。",
    )
    advice = Message(f" Set “relation” to one of: {names}.", f"可将 relation 设为：{names}。")
    raise NothingToLearnError(cause + advice if usable else cause)
