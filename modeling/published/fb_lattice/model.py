"""`fb-lattice`. Once trained, it needs no encoder."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Progress
from eventx.schema import Schema
from eventx.scoring import Tally
from modeling.heads.survey import check_trainable
from modeling.layers.crf import CrfTagger, Tagging
from modeling.layers.padding import pad
from modeling.published.base import Given, PublishedManifest, PublishedModel, training
from modeling.published.batching import run_in_batches, training_batches
from modeling.published.chinese import Dictionary
from modeling.published.fb_lattice.decoding import Found, SentenceDecoder, commonest_fillers, spans_with_chances
from modeling.published.fb_lattice.network import Gold, LatticeNetwork
from modeling.published.fb_lattice.sentences import (
    Batch,
    Sentence,
    Tasks,
    element_spans,
    read_sentences,
    spans_of,
    tag_rows,
)
from modeling.published.fb_lattice.vocabulary import Vocabulary, start_vocabulary
from modeling.published.settings import LatticeSettings
from modeling.stored import spread
from modeling.training import descend, one_thread

WATCHED_CHARACTERS = 12_000


class LatticeManifest(PublishedManifest):
    settings: LatticeSettings
    tasks: Tasks
    fillers: dict[str, str]
    vocabulary: Vocabulary


class Lesson(NamedTuple):
    sentence: Sentence
    elements: Tensor
    entities: Tensor
    layers: list[bool]


class Unread(NamedTuple):
    text: int
    sentence: Sentence
    given_entities: Tensor | None


class Tagged(NamedTuple):
    text: int
    window: slice
    elements: list[Found]
    entities: list[Found]


class LatticeModel(PublishedModel):
    manifest_class = LatticeManifest
    manifest: LatticeManifest

    def __init__(self, manifest: LatticeManifest) -> None:
        self.manifest, self._dictionary = manifest, Dictionary(manifest.settings.words)
        self.decoder = SentenceDecoder(manifest.label_schema, manifest.fillers)
        self.network = LatticeNetwork(manifest.vocabulary, manifest.tasks, manifest.settings).eval()
        self.weights = nn.ModuleDict({"network": self.network})
        self.steps_done = torch.tensor(0)  # K depends on it, so a checkpoint must keep it
        self.weights.register_buffer("steps_done", self.steps_done)

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: LatticeSettings,
        progress: Progress,
    ) -> Self:
        check_trainable(train)
        gold = [document for document in train if document.layers]
        vocabulary, vectors = start_vocabulary([document.text for document in gold], settings, progress)
        elements = sorted({span.type for document in gold for span in element_spans(document)})
        entities = sorted({mention.type for document in gold for mention in document.mentions or []})
        has_roles = any(label.startswith("argument:") for label in elements)
        is_one_task = settings.variant == "one-task" and bool(elements)
        learned = {
            Layer.MENTIONS: has_roles if is_one_task else entities,
            Layer.EVENTS: elements,
            Layer.ARGUMENTS: has_roles,
        }
        manifest = LatticeManifest(
            model="fb-lattice",
            settings=settings,
            label_schema=schema,
            layers=[layer for layer, is_learned in learned.items() if is_learned],
            tasks=Tasks(elements=elements, entities=[] if is_one_task else entities),
            fillers=commonest_fillers(gold),
            vocabulary=vocabulary,
        )
        with training(settings, schema, gold) as checkpoint, one_thread():
            model = cls(manifest)
            if vectors is not None:
                model.network.characters.weight.data[1:] = vectors
            lessons = [lesson for document in gold for lesson in model.lessons(document)]
            batches = training_batches(lessons, _length, lambda _: 1, settings.batch_size, settings.seed)

            def backpropagate(batch: list[Lesson]) -> float:
                model.steps_done.add_(1)
                loss, plain = model.loss(batch, passes_done=(int(model.steps_done) - 1) // len(batches))
                descend(loss)
                return plain

            model.practise(batches, backpropagate, dev, checkpoint, progress)
        model.tune(dev, progress)
        return model

    @property
    def span_threshold(self) -> float:
        return self.manifest.settings.span_threshold

    def lessons(self, document: Document) -> Iterator[Lesson]:
        sentences, length = self._sentences(document.text), len(document.text)
        covered = [layer in document.layers for layer in (Layer.EVENTS, Layer.ARGUMENTS, Layer.MENTIONS)]
        elements = tag_rows(length, element_spans(document), sentences)
        for sentence, tags, entities in zip(
            sentences, elements, self._entity_tags(length, flatten(document), sentences), strict=True
        ):
            yield Lesson(sentence, self.network.elements.numbers(tags), entities, covered)

    def loss(self, lessons: Sequence[Lesson], passes_done: int) -> tuple[Tensor, float]:
        sentences, elements, entities, layers = zip(*lessons, strict=True)
        return self.network.loss(
            Batch.of(sentences), Gold(pad(elements), pad(entities), torch.tensor(layers)), passes_done
        )

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        found: list[list[Item]] = [[] for _ in texts]
        for number, window, elements, entities in self._tag(texts, given):
            spans = given[number]
            spans = spans and [own for own in spans if window.start <= (own.start or 0) < window.stop]
            found[number] += self.decoder.items(texts[number], elements, entities, spans)
        return found

    def element_f1(self, gold: Sequence[Document]) -> float:
        """The paper's measure: exact spans with their trigger type or role, whatever their event."""
        right = {(number, span) for number, document in enumerate(gold) for span in element_spans(document)}
        tagged = self._tag([document.text for document in gold], [None] * len(gold))
        found = {(own.text, element.span) for own in tagged for element in own.elements}
        return Tally(len(right & found), len(right), len(found)).score().f1

    def watch(self, dev: Sequence[Document], schema: Schema) -> Callable[[], float] | None:
        sample = [own for own in spread(dev, WATCHED_CHARACTERS) if set(self.layers) <= set(own.layers)]
        return (
            (lambda: self.element_f1(sample)) if sample and self.manifest.tasks.elements else super().watch(dev, schema)
        )

    def _sentences(self, text: str) -> list[Sentence]:
        return list(read_sentences(text, self.manifest.vocabulary, self._dictionary))

    def _entity_tags(self, length: int, items: Sequence[Item], sentences: Sequence[Sentence]) -> list[Tensor]:
        known = [span for span in spans_of(items, "mention") if span.type in self.manifest.tasks.entities]
        return [self.network.entities.numbers(row) for row in tag_rows(length, known, sentences)]

    @torch.no_grad()
    def _tag(self, texts: Sequence[str], given: Sequence[Given]) -> list[Tagged]:
        unread: list[Unread] = []
        for number, (text, spans) in enumerate(zip(texts, given, strict=True)):
            sentences = self._sentences(text)
            rows = [None] * len(sentences) if spans is None else self._entity_tags(len(text), spans, sentences)
            unread += (Unread(number, *own) for own in zip(sentences, rows, strict=True))
        with one_thread():
            return run_in_batches(unread, _length, self._tag_batch)

    def _tag_batch(self, batch: list[Unread]) -> list[Tagged]:
        given = [own.given_entities for own in batch if own.given_entities is not None]
        elements, entities = self.network(Batch.of([own.sentence for own in batch]), pad(given) if given else None)
        return [
            Tagged(
                text,
                sentence.window,
                _spans(self.network.elements, elements, row, sentence),
                _spans(self.network.entities, entities, row, sentence),
            )
            for row, (text, sentence, _) in enumerate(batch)
        ]


def _spans(tagger: CrfTagger, tagging: Tagging, row: int, sentence: Sentence) -> list[Found]:
    tags = tagging.tags[row, : len(sentence.characters)]
    chances = tagging.chances[row].gather(1, tags[:, None])[:, 0]
    return list(spans_with_chances(sentence.text, tagger.names(tags), chances, sentence.window.start))


def _length(example: Lesson | Unread) -> int:
    return len(example.sentence.characters)
