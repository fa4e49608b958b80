"""The encoder that a model learns on, frozen or fine-tuned, behind one interface."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import torch
from torch import Tensor

from eventx.document import Document
from eventx.messages import Progress
from modeling.encoding.frozen import FrozenEncoder
from modeling.encoding.tuned import Pedigree, TunedEncoder, load_unchanged
from modeling.settings import EncoderSettings

Result = TypeVar("Result")


class CachedGold:
    pedigree = None

    def __init__(self, gold: Sequence[Document], settings: EncoderSettings, progress: Progress) -> None:
        self._encoded = FrozenEncoder(settings).encode_gold(gold, progress)
        self.offsets, self.width = [own.offsets for own in self._encoded], self._encoded[0].states.shape[1]

    def read(self, numbers: Sequence[int]) -> list[Tensor]:
        """The states of these documents."""
        return [self._encoded[number].states for number in numbers]

    def teaching(self, encoder: FrozenEncoder | TunedEncoder) -> AbstractContextManager[None]:
        return nullcontext()

    def within_memory(self, work: Callable[[], Result]) -> Result:
        return work()


class GoldWithGradients:
    def __init__(self, gold: Sequence[Document], settings: EncoderSettings, progress: Progress) -> None:
        self._encoder = load_unchanged(settings, progress)
        self._tokenized = [self._encoder.tokenize(document.text) for document in gold]
        self.offsets, self.width = [own.offsets for own in self._tokenized], self._encoder.transformer.width
        self.pedigree = Pedigree.of(self._encoder)

    def read(self, numbers: Sequence[int]) -> list[Tensor]:
        states = self._encoder.read([window for number in numbers for window in self._tokenized[number].windows])
        return list(torch.cat(states).split([len(self.offsets[number]) for number in numbers]))

    def teaching(self, encoder: FrozenEncoder | TunedEncoder) -> AbstractContextManager[None]:
        assert isinstance(encoder, TunedEncoder)
        return encoder.learning_on(self._encoder)

    def within_memory(self, work: Callable[[], Result]) -> Result:
        return self._encoder.within_memory(work)
