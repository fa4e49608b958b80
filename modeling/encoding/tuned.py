"""A pretrained encoder with the changes that fine-tuning makes to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from pydantic import BaseModel

from eventx.messages import EventXError, Message, Progress
from modeling.encoding.adapters import Adapters, fingerprint, matrix_shapes
from modeling.encoding.encoder import LOADING, Encoded, Encoder
from modeling.encoding.precision import choose_hardware
from modeling.settings import EncoderSettings


class Pedigree(BaseModel):
    """What a saved model keeps of the encoder that it changes."""

    matrix_shapes: list[tuple[int, int]]
    fingerprint: str

    @classmethod
    def of(cls, encoder: Encoder) -> Self:
        return cls(matrix_shapes=matrix_shapes(encoder.transformer), fingerprint=fingerprint(encoder.transformer))


def load_unchanged(settings: EncoderSettings, progress: Progress) -> Encoder:
    progress(LOADING, 0, 0)
    from modeling.encoding.pretrained import load_pretrained  # importing transformers takes seconds

    device = choose_hardware(settings.precision).device
    return Encoder(*load_pretrained(settings.encoder, settings.depths), device, settings.context_tokens)


class TunedEncoder:
    def __init__(self, settings: EncoderSettings, pedigree: Pedigree, rank: int) -> None:
        self.adapters = Adapters(pedigree.matrix_shapes, rank)
        self._settings, self._pedigree, self._hardware = settings, pedigree, choose_hardware(settings.precision)
        self._encoder: Encoder | None = None

    @property
    def key(self) -> str:
        """A checkpoint made under another is of no use."""
        return f"{self._pedigree.fingerprint}-{self._hardware.precision}"

    @contextmanager
    def learning_on(self, unchanged: Encoder) -> Iterator[None]:
        """Within it, what `unchanged` reads has gradients for the adapters."""
        self.adapters.attach(unchanged.transformer, self._hardware)
        self._encoder = unchanged
        yield
        self.adapters.cpu()
        self._encoder = None  # prediction merges the adapters into a fresh one

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        if self._encoder is None:
            encoder = load_unchanged(self._settings, progress)
            if Pedigree.of(encoder) != self._pedigree:
                raise EventXError(_other_encoder(self._settings.encoder))
            self.adapters.merge(encoder.transformer, self._hardware)
            self._encoder = encoder
        return self._encoder.encode(texts)


def _other_encoder(name: str) -> Message:
    return Message(
        f"{name} is no longer the encoder that this model was trained with. Put that one back, or train again.",
        f"{name} 已不是训练此模型时所用的编码器。请恢复原编码器，或重新训练。",
    )
