"""A model whose whole state is a manifest and some weights."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from eventx.document import Document
from eventx.messages import Message
from eventx.schema import Schema
from eventx.scoring import mean_f1, score
from modeling.interface import Model
from modeling.manifest import MANIFEST_FILE, WEIGHTS_FILE, DamagedModelError, Manifest

TUNING = Message("Setting confidences and thresholds on dev", "正在用验证集校准置信度和阈值")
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
        try:
            weights = (folder / WEIGHTS_FILE).read_bytes()
            if hashlib.sha256(weights).hexdigest() != self.manifest.weights_sha256:
                raise DamagedModelError(folder / WEIGHTS_FILE)  # a flipped bit would load, and predict nonsense
            self.weights.load_state_dict(load(weights))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise DamagedModelError(folder / WEIGHTS_FILE) from error

    def watch(self, dev: Sequence[Document], schema: Schema) -> Callable[[], float] | None:
        """What gives the score curve in training. It reads little of dev, so as to cost little."""
        sample = list(spread(dev, WATCHED_CHARACTERS))

        def f1() -> float:
            predicted = self.predict(sample, given_spans=not self.finds_spans)
            return mean_f1(score(sample, predicted, schema, self.layers))

        return f1 if sample else None


def spread(dev: Sequence[Document], characters: int) -> Iterator[Document]:
    """About this much text, spread evenly, since a file may be sorted by topic."""
    labelled = [document for document in dev if document.layers]
    return islice(labelled, 0, None, 1 + sum(len(document.text) for document in labelled) // characters)
