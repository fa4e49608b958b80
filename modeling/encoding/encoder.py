"""Runs a transformer over texts of any length: in windows, batched by length, on every core or on a GPU."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from eventx.messages import EventXError, Message
from modeling.encoding.precision import OUT_OF_MEMORY
from modeling.encoding.windows import batch_by_length, in_groups, split_windows

if TYPE_CHECKING:
    from modeling.encoding.pretrained import Tokenizer, Transformer

Result = TypeVar("Result")
Window = list[int]

LOADING = Message("Loading the encoder (a download, the first time)", "正在加载编码器（首次使用需下载）")
BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}
BATCHES_AHEAD = 8
BATCHES_KEPT_FOR_GRADIENTS = 2
MAX_THREADS = 8  # the heads, on one thread, keep up with no more


@dataclass(frozen=True)
class Encoded:
    offsets: Tensor  # [tokens, 2], in characters
    states: Tensor  # [tokens, width]


class Tokenized(NamedTuple):
    offsets: Tensor
    windows: list[Window]


class Encoder:
    def __init__(
        self, tokenizer: "Tokenizer", transformer: "Transformer", device: torch.device, context_tokens: int
    ) -> None:
        self.tokenizer, self.transformer, self._device = tokenizer, transformer, device
        self._context_tokens, self._batch_tokens = context_tokens, BATCH_TOKENS[device.type]

    def tokenize(self, text: str) -> Tokenized:
        tokens = self.tokenizer.tokenize(text)
        windows = split_windows(text, tokens.offsets, self.tokenizer.max_window, self._context_tokens)
        offsets = torch.tensor(tokens.offsets, dtype=torch.long).view(-1, 2)
        return Tokenized(offsets, [tokens.ids[window] for window in windows])

    def encode(self, texts: Iterable[str]) -> Iterator[Encoded]:
        """Works ahead of the caller, a batch to a core: that beats splitting each batch among the cores."""
        threads = torch.get_num_threads()
        workers = min(threads, MAX_THREADS) if self._device.type == "cpu" else 1
        pool = ThreadPoolExecutor(workers, initializer=_use_threads, initargs=(threads // workers,))
        try:
            ready: Iterable[Encoded] = ()
            for group in in_groups(texts, len, BATCHES_AHEAD * self._batch_tokens):
                ahead = self._start(group, pool)
                yield from ready
                ready = ahead
            yield from ready
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def read(self, windows: list[Window]) -> list[Tensor]:
        """Each window's states, with gradients. Past a few batches, they are computed twice, to bound the memory."""
        is_long = sum(map(len, windows)) > BATCHES_KEPT_FOR_GRADIENTS * self._batch_tokens
        return self._run(windows, recompute=is_long)

    def within_memory(self, work: Callable[[], Result]) -> Result:
        """Tries `work` again on smaller batches for as long as it runs out of memory."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError:
                if self._batch_tokens <= 1:
                    raise EventXError(OUT_OF_MEMORY) from None
                self._batch_tokens //= 2

    def _start(self, texts: list[str], pool: ThreadPoolExecutor) -> Iterator[Encoded]:
        tokenized = [self.tokenize(text) for text in texts]
        results = [
            Encoded(offsets, torch.empty(len(offsets), self.transformer.width, dtype=torch.half))
            for offsets, _ in tokenized
        ]
        windows = [window for _, own in tokenized for window in own]
        destinations = [
            part
            for (_, own), result in zip(tokenized, results, strict=True)
            for part in result.states.split([len(window) for window in own])
        ]

        @torch.no_grad()
        def fill(batch: list[int]) -> None:
            rows = self.within_memory(lambda: self._run([windows[index] for index in batch]))
            for index, states in zip(batch, rows, strict=True):
                destinations[index].copy_(states)

        batches = batch_by_length([len(window) for window in windows], self._batch_tokens)
        return _once_done([pool.submit(fill, batch) for batch in batches], results)

    def _run(self, windows: list[Window], *, recompute: bool = False) -> list[Tensor]:
        states: dict[int, Tensor] = {}
        for batch in batch_by_length([len(window) for window in windows], self._batch_tokens):
            inputs = [part.to(self._device) for part in self.tokenizer.batch([windows[index] for index in batch])]
            rows = (
                checkpoint(self.transformer, *inputs, use_reentrant=False) if recompute else self.transformer(*inputs)
            )
            states |= {index: row[1 : len(windows[index]) + 1] for index, row in zip(batch, rows.cpu(), strict=True)}
        return [states[index] for index in range(len(windows))]


def _once_done(work: list[Future[None]], results: list[Encoded]) -> Iterator[Encoded]:
    for future in work:
        future.result()
    yield from results


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # makes torch set this thread up now, and not over the next line
    torch.set_num_threads(count)
