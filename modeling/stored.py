"""A model whose whole state is a manifest and some weights."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from eventx.document import Document
from eventx.messages import Message
from eventx.schema import Schema
from eventx.scoring import mean_f1, score
from modeling.interface import Model
from modeling.manifest import MANIFEST_FILE, WEIGHTS_FILE, Manifest, unreadable

TUNING = Message("Setting confidences and thresholds on dev", "正在用验证集校准置信度和阈值")
DEV_CHARACTERS = 60_000  # more would cost time and memory, and move no threshold
WATCHED_CHARACTERS = 3_000


class StoredModel(Model):
    manifest: Manifest
    weights: nn.ModuleDict

    def save(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        save_file(self.weights.state_dict(), Path(folder, WEIGHTS_FILE))
        Path(folder, MANIFEST_FILE).write_bytes(self.manifest.model_dump_json(indent=1).encode())

    def load_weights(self, folder: Path) -> None:
        try:
            self.weights.load_state_dict(load_file(folder / WEIGHTS_FILE))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise unreadable(folder / WEIGHTS_FILE) from error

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
