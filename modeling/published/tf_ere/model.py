"""`tf-ere`, with its encoder frozen or fine-tuned."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress
from eventx.schema import Schema
from modeling.encoding.precision import choose_hardware, mixed_precision
from modeling.encoding.windows import batch_by_length
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.survey import survey_labels
from modeling.interface import NothingToLearnError
from modeling.layers.padding import mask_of, pad
from modeling.published.base import Given
from modeling.published.batching import training_batches
from modeling.published.relations import relations_between_triggers
from modeling.published.settings import TableSettings
from modeling.published.tf_ere.compiling import COMPILING, import_sru
from modeling.published.tf_ere.decoding import LikelyCells
from modeling.published.tf_ere.network import TableNetwork, Tables
from modeling.published.tf_ere.thresholds import THRESHOLDS, best_threshold
from modeling.published.tf_ere.windows import Marks, Window, overlapping_windows
from modeling.published.tunable import TunableManifest, TunableModel, read_gold
from modeling.stored import DEV_CHARACTERS, spread

LAYERS = [Layer.EVENTS, Layer.RELATIONS]
TOKENS_IN_A_STEP = 400
TOKENS_AT_ONCE = 600
WINDOWS_IN_A_STEP = 24
USUAL_THRESHOLD = 0.15
GIVEN_SPANS_THRESHOLD = 0.35  # with no doubt about its ends, every link is surer
NO_RELATIONS = Message(
    "There is nothing to learn from: no training document joins two triggers by a relation.",
    "没有可学习的内容：训练文档中没有连接两个触发词的关系。",
)


class TableManifest(TunableManifest):
    settings: TableSettings
    labels: LabelSpace
    relations: list[str]
    link_thresholds: dict[str, float] = {}


class Unread(NamedTuple):
    states: Tensor
    divisions: Tensor

    @classmethod
    def of(cls, states: Tensor, layout: Layout, window: Window) -> Self:
        return cls(states[window.tokens], layout.divisions[window.tokens, :2])


class TableModel(TunableModel):
    manifest_class = TableManifest
    manifest: TableManifest

    def build_network(self) -> nn.Module:
        manifest = self.manifest
        self._device = choose_hardware(manifest.settings.precision).device
        sizes = manifest.input_width, len(manifest.labels.names("event")), len(manifest.relations)
        self.network = TableNetwork(*sizes, manifest.settings).eval().to(self._device)
        return self.network

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: TableSettings,
        progress: Progress,
    ) -> Self:
        gold = [document for document in train if set(LAYERS) <= set(document.layers)]
        relations = [own.id for own in relations_between_triggers(gold, schema)]
        if not relations:
            raise NothingToLearnError(NO_RELATIONS)
        if settings.recurrence == "flash-sru":  # before the encoder's long work, in case there is no compiler
            progress(COMPILING, 0, 0)
            import_sru()
        source = read_gold(gold, settings, progress)
        layouts = [Layout.of(own.text, offsets) for own, offsets in zip(gold, source.offsets, strict=True)]
        labels = survey_labels(gold, layouts, schema)
        manifest = TableManifest(
            model="tf-ere",
            settings=settings,
            label_schema=schema,
            layers=LAYERS,
            input_width=source.width,
            pedigree=source.pedigree,
            labels=labels,
            relations=relations,
        )
        marks = [
            Marks.of(flatten(own), layout, labels.names("event"), relations, schema)
            for own, layout in zip(gold, layouts, strict=True)
        ]
        lengths = {number: len(own) for number, own in enumerate(source.offsets) if len(own)}
        size = settings.window_tokens
        steps = training_batches(
            list(lengths), lambda own: min(lengths[own], size), lengths.__getitem__, TOKENS_IN_A_STEP, settings.seed
        )

        for step in list(steps):  # a step samples a long document's windows, so that gets several
            count = sum(len(overlapping_windows(lengths[number], size)) for number in step)
            steps += [step] * (round(count / WINDOWS_IN_A_STEP) - 1)

        def loss(model: TableModel, read: dict[int, Tensor]) -> Tensor:
            windows = [(number, window) for number in read for window in overlapping_windows(lengths[number], size)]
            windows = [windows[at] for at in torch.randperm(len(windows))[:WINDOWS_IN_A_STEP]]
            unread = [Unread.of(read[number], layouts[number], window) for number, window in windows]
            return model.loss(unread, [marks[number].within(window.tokens) for number, window in windows])

        return cls.taught(manifest, gold, dev, source, steps, loss, progress)

    @property
    def span_threshold(self) -> float:
        return self.manifest.settings.span_threshold

    def link_threshold(self, type: str, *, given_spans: bool) -> float:
        chosen = self.manifest.settings.link_threshold
        tuned = self.manifest.link_thresholds.get(type, USUAL_THRESHOLD)
        return chosen if chosen is not None else max(tuned, GIVEN_SPANS_THRESHOLD * given_spans)

    def tune(self, dev: Sequence[Document], progress: Progress) -> None:
        super().tune(dev, progress)
        manifest, sample = self.manifest, list(spread(dev, DEV_CHARACTERS))
        manifest.link_thresholds = dict.fromkeys(manifest.relations, THRESHOLDS[0])
        predicted = list(self.predict(sample))
        manifest.link_thresholds = {
            relation: best
            for relation in manifest.relations
            if (best := best_threshold(sample, predicted, relation, manifest.label_schema))
        }

    def loss(self, windows: list[Unread], marks: list[Tensor]) -> Tensor:
        tables = self._fill(windows)
        length = max(len(own.states) for own in windows)
        dense = torch.zeros(len(windows), length, length, 1 + tables.relations.shape[1], dtype=torch.int16)
        for own, rows in zip(dense, marks, strict=True):
            own[tuple(rows[:, :3].T)] = rows[:, 3].short()
        labels = dense.to(self._device)[tuple(tables.cells.T)].long()
        total = functional.cross_entropy(tables.triggers, labels[:, 0], reduction="sum")
        total = total + functional.cross_entropy(tables.relations.permute(1, 2, 0), labels[:, 1:].T, reduction="sum")
        return total / TOKENS_IN_A_STEP

    def find(self, texts: Sequence[str], given: Sequence[Given], progress: Progress) -> list[list[Item]]:
        documents, labels = [], self.manifest.labels
        windows: list[tuple[LikelyCells, Window, Unread]] = []
        for text, encoded in zip(texts, self.encoder.encode(texts, progress), strict=True):
            documents.append(cells := LikelyCells(Layout.of(text, encoded.offsets)))
            for window in overlapping_windows(len(encoded.states), self.manifest.settings.window_tokens):
                windows.append((cells, window, Unread.of(encoded.states, cells.layout, window)))

        for group in batch_by_length([len(unread.states) for *_, unread in windows], TOKENS_AT_ONCE):
            batch = [windows[number] for number in group]
            tables = Tables(*(part.cpu() for part in self._fill([unread for *_, unread in batch])))
            for number, (cells, window, _) in enumerate(batch):
                cells.gather(tables, number, window, labels.max_widths["event"])
        found = []
        for cells, spans in zip(documents, given, strict=True):
            events = cells.events(labels) if spans is None else []
            found.append([*events, *cells.links(events or spans or [], self.manifest.relations, labels)])
        return found

    def _fill(self, windows: list[Unread]) -> Tables:
        states, divisions = zip(*windows, strict=True)
        with mixed_precision(self._device, self.manifest.settings.precision):
            tables: Tables = self.network(
                *(own.to(self._device) for own in (pad(states), pad(divisions), mask_of(states)))
            )
        return tables
