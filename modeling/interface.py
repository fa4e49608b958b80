"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Any, Self

from eventx.document import SPAN_LAYERS, Document, Layer, has_spans
from eventx.items import assemble
from eventx.messages import EventXError, Progress, no_progress
from eventx.schema import Schema
from eventx.suggestions import Doubt, Suggestions


class NothingToLearnError(EventXError):
    """The training documents have none of the items that the model learns."""


class Suggester(ABC):
    """A model, or several that share the layers."""

    @property
    @abstractmethod
    def layers(self) -> list[Layer]:
        """The layers that it had examples of, and so predicts."""

    @property
    def finds_spans(self) -> bool:
        """If not, it must be given them."""
        return has_spans(self.layers)

    @property
    def only_relation(self) -> str | None:
        """The type, if it is made to predict just one."""
        return None

    @abstractmethod
    def suggest(
        self,
        documents: Iterable[Document],
        *,
        given_spans: bool = False,
        with_runners_up: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Suggestions]:
        """Each document's items, with confidences. `given_spans` keeps its mentions and triggers, and links those."""

    def predict(
        self, documents: Iterable[Document], *, given_spans: bool = False, progress: Progress = no_progress
    ) -> Iterator[Document]:
        documents, ahead = tee(documents)
        suggestions = self.suggest(ahead, given_spans=given_spans, progress=progress)
        for document, suggested in zip(documents, suggestions, strict=True):
            given = set(SPAN_LAYERS).intersection(document.layers) if given_spans else set()
            yield assemble(document, suggested.items, given.union(self.layers))

    def annotate(self, texts: Iterable[str]) -> list[Document]:
        return list(self.predict(Document(id=str(number), text=text) for number, text in enumerate(texts, 1)))


class Model(Suggester):
    @classmethod
    @abstractmethod
    def learn(
        cls, train: Sequence[Document], dev: Sequence[Document], schema: Schema, settings: Any, progress: Progress
    ) -> Self:
        """`dev`, which may be empty, is for calibration and thresholds, and never for the weights."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self: ...

    @abstractmethod
    def save(self, folder: str | Path) -> None: ...


class CheapModel(Model):
    """One that costs so little to train that it can follow each finished document, and check the gold."""

    @abstractmethod
    def second_guess(self, gold: Iterable[Document], progress: Progress) -> Iterator[list[Doubt]]:
        """For each document, the items that it disbelieves."""

    @abstractmethod
    def learn_more(
        self, new: Sequence[Document], known: Sequence[Document], dev: Sequence[Document], progress: Progress
    ) -> None:
        """`known` are some of the documents that it has learned from, which keep it from forgetting the rest."""
