"""The yardstick: the whole encoder, run as the `transformers` documentation shows."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch
from transformers import AutoModel, AutoTokenizer

from eventx.document import Document
from modeling.settings import DEFAULT_ENCODER

Result = TypeVar("Result")

WINDOW = 400
BASELINE_EPOCHS = 8
ONE_DOCUMENT_IN = 10
# Emulated bf16 is six times slower than fp32, which would flatter us.
TRAINING_FORMAT = "bf16" if any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16"))) else "fp32"


def timed(work: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[Result, float]:
    """With its CPU seconds."""
    started = time.process_time()
    return work(*arguments, **options), time.process_time() - started


class PlainEncoder:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
        self._network = AutoModel.from_pretrained(DEFAULT_ENCODER)
        self.encoding_seconds([Document(id="warm-up", text="地震" * 100)])

    @torch.inference_mode()
    def encoding_seconds(self, documents: Sequence[Document]) -> float:
        """In fp32, one text at a time, which on a CPU is faster than padded batches."""
        return timed(lambda: sum(1 for document in documents for _ in self._states(document)))[1]

    def fine_tuning_seconds(self, documents: Sequence[Document]) -> float:
        """For the baseline's epochs with no heads, scaled up from a tenth of one."""
        sample = documents[::ONE_DOCUMENT_IN]
        optimizer = torch.optim.AdamW(self._network.parameters(), lr=5e-5, fused=True)

        def step(document: Document) -> None:
            with torch.autocast("cpu", torch.bfloat16, enabled=TRAINING_FORMAT == "bf16"):
                loss = torch.cat(list(self._states(document))).float()[:, 0].mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

        self._network.train()
        step(sample[0])
        seconds = sum(timed(step, document)[1] for document in sample)
        self._network.eval()
        return BASELINE_EPOCHS * seconds * _characters(documents) / _characters(sample)

    def _states(self, document: Document) -> Iterator[torch.Tensor]:
        for start in range(0, len(document.text), WINDOW):
            yield self._network(**self._tokenizer(document.text[start : start + WINDOW], return_tensors="pt"))[0][0]


def _characters(documents: Sequence[Document]) -> int:
    return sum(len(document.text) for document in documents)
