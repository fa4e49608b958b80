"""`cnn-bigru-crf`, with its encoder fine-tuned or frozen."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Self

from torch import Tensor, nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress
from eventx.schema import Schema
from modeling.encoding.windows import in_groups
from modeling.interface import NothingToLearnError
from modeling.layers.padding import mask_of, pad
from modeling.published.base import Given
from modeling.published.batching import run_in_batches
from modeling.published.cnn_bigru_crf.network import OneStack, TwoStacks
from modeling.published.cnn_bigru_crf.passages import Passage, PassageDecoder, Reading, Tags, split_passages
from modeling.published.relations import relations_between_triggers
from modeling.published.settings import CausalSettings
from modeling.published.trigger_types import TriggerTypes
from modeling.published.tunable import TunableManifest, TunableModel, read_gold
from modeling.training import one_thread

LAYERS = [Layer.EVENTS, Layer.RELATIONS]
TOKENS_IN_A_STEP = 600


class CausalManifest(TunableManifest):
    settings: CausalSettings
    relation: str
    trigger_types: TriggerTypes


class Unread(NamedTuple):
    states: Tensor
    letter_bonus: Tensor


class CausalModel(TunableModel):
    manifest_class = CausalManifest
    manifest: CausalManifest

    def __init__(self, manifest: CausalManifest) -> None:
        super().__init__(manifest)
        self.decoder = PassageDecoder(manifest.label_schema, manifest.relation, manifest.trigger_types)

    def build_network(self) -> nn.Module:
        settings = self.manifest.settings
        self.network = (TwoStacks if settings.stacks == 2 else OneStack)(self.manifest.input_width, settings).eval()
        return self.network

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
        source = read_gold(gold, settings, progress)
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

        def loss(model: CausalModel, read: dict[int, Tensor]) -> Tensor:
            states, tags = zip(
                *((own[window], tags) for number, own in read.items() for window, tags in lessons[number]), strict=True
            )
            padded = Tags(*map(pad, zip(*tags, strict=True)))
            return model.network.loss(pad(states), mask_of(states), padded).mean()

        return cls.taught(manifest, gold, dev, source, steps, loss, progress)

    @property
    def only_relation(self) -> str:
        return self.manifest.relation

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        passages, unread, settings = list[tuple[int, Passage]](), [], self.manifest.settings
        for number, encoded in enumerate(self.encoder.encode(texts, progress)):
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
    usable = [own for own in relations_between_triggers(gold, schema) if own.directed]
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
