"""A model whose whole state is a manifest and some weights."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from eventx.document import Document
from eventx.formats.record import Record
from eventx.messages import EventXError, Message, Progress, no_progress
from eventx.relabelling import Relabelling, up_to_date
from eventx.schema import Schema
from eventx.scoring import mean_f1, score
from modeling.interface import Model
from modeling.manifest import MANIFEST_FILE, WEIGHTS_FILE, DamagedModelError, Manifest

TUNING = Message("Setting confidences and thresholds on dev", "正在用开发集校准置信度和阈值")
DEV_CHARACTERS = 60_000  # more would cost time and memory, and move no threshold
WATCHED_CHARACTERS = 3_000


class StoredModel(Model):
    manifest: Manifest
    weights: nn.ModuleDict

    def save(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        weights = save(self.weights.state_dict())
        self.manifest.weights_sha256 = hashlib.sha256(weights).hexdigest()
        Path(folder, WEIGHTS_FILE).write_bytes(weights)
        Path(folder, MANIFEST_FILE).write_bytes(self.manifest.model_dump_json(indent=1).encode())

    def load_weights(self, folder: Path) -> None:
        file = folder / WEIGHTS_FILE
        weights = file.read_bytes() if file.is_file() else b""
        # A flipped bit would load, and predict nonsense.
        if self.manifest.weights_sha256 not in ("", hashlib.sha256(weights).hexdigest()):
            raise DamagedModelError(file)
        try:
            self.weights.load_state_dict(load(weights))
        except (SafetensorError, RuntimeError) as error:
            cause = Message.verbatim(str(error).strip().splitlines()[-1].strip()[:300])
            raise EventXError(Message("The model's weights do not load: ", "无法加载模型权重：") + cause) from error

    def predict(
        self, documents: Iterable[Document], *, given_spans: bool = False, progress: Progress = no_progress
    ) -> Iterator[Document]:
        if not (renamed := self.manifest.renamed):
            return super().predict(documents, given_spans=given_spans, progress=progress)
        to_learned = Relabelling({(kind, name): id for kind, id, name in reversed(renamed)}, {})
        to_names = Relabelling({(kind, id): name for kind, id, name in renamed}, {})
        given = (_relabelled(document, to_learned) for document in documents)
        return (
            _relabelled(own, to_names) for own in super().predict(given, given_spans=given_spans, progress=progress)
        )

    def watch(self, dev: Sequence[Document], schema: Schema) -> Callable[[], float] | None:
        """What gives the score curve in training. It reads little of dev, so as to cost little."""
        sample = list(spread(dev, WATCHED_CHARACTERS))

        def f1() -> float:
            predicted = self.predict(sample, given_spans=not self.finds_spans)
            return mean_f1(score(sample, predicted, schema, self.layers))

        return f1 if sample else None


def _relabelled(document: Document, relabelling: Relabelling) -> Document:
    record = Record.of(document)
    record.items = up_to_date(record.items, relabelling)
    return record.document()


def spread(dev: Sequence[Document], characters: int) -> Iterator[Document]:
    """About this much text, spread evenly, since a file may be sorted by topic."""
    labelled = [document for document in dev if document.layers]
    return islice(labelled, 0, None, 1 + sum(len(document.text) for document in labelled) // characters)
