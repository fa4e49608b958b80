"""A frozen encoder: batched by length, in reduced precision, and cached."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from eventx.messages import Message, Progress
from modeling.encoding.cache import Encoded, StateCache
from modeling.encoding.precision import Precision, best_device, convert, fastest_precision
from modeling.encoding.windows import batch_by_length, split_windows
from modeling.settings import QuickSettings

if TYPE_CHECKING:
    from modeling.encoding.pretrained import Tokenizer, Transformer

LOADING = Message("Loading the encoder (a download, the first time)", "正在加载编码器（首次使用需下载）")
CHARACTERS_AT_ONCE = 6_000
BATCH_TOKENS = {"cpu": 1_024, "cuda": 16_384}


class FrozenEncoder:
    def __init__(self, settings: QuickSettings) -> None:
        self._precision = fastest_precision(best_device()) if settings.precision == "auto" else settings.precision
        self._device = torch.device("cpu") if self._precision == "int8" else best_device()
        self._identity = settings.encoder, _last_change(settings.encoder), settings.depths, self._precision
        self._cache = StateCache(repr(self._identity))
        self._has_loaded = False

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        """The encoder itself loads only if some text is not in the cache."""
        for group in _groups(texts):
            known = {text: self._cache.get(text) for text in group}
            missing = [text for text, encoded in known.items() if encoded is None]
            if missing and not self._has_loaded:
                progress(LOADING, 0, 0)
                self._has_loaded = True
            fresh = dict(zip(missing, self._run(missing), strict=True)) if missing else {}
            for text, encoded in fresh.items():
                self._cache.put(text, encoded, evict=is_gold)
            # Read back, states are mapped from disk, so a large corpus need not fit in memory.
            yield from (known[text] or self._cache.get(text) or fresh[text] for text in group)

    @torch.no_grad()
    def _run(self, texts: list[str]) -> list[Encoded]:
        tokenizer, transformer = _prepare(*self._identity, self._device)
        tokens = [tokenizer.tokenize(text) for text in texts]
        results = [
            Encoded(torch.tensor(t.offsets).view(-1, 2).long(), torch.empty(len(t.ids), transformer.width).half())
            for t in tokens
        ]
        windows = [
            (own.ids[window], result.states[window])
            for text, own, result in zip(texts, tokens, results, strict=True)
            for window in split_windows(text, own.offsets, tokenizer.max_window)
        ]
        for batch in batch_by_length([len(ids) for ids, _ in windows], BATCH_TOKENS[self._device.type]):
            ids, mask = tokenizer.batch([windows[index][0] for index in batch])
            for index, row in zip(batch, transformer(ids.to(self._device), mask.to(self._device)), strict=True):
                destination = windows[index][1]
                destination.copy_(row[1 : len(destination) + 1])
        return results


@lru_cache(maxsize=1)
def _prepare(
    name: str, last_change: float, depths: tuple[float, ...], precision: Precision, device: torch.device
) -> "tuple[Tokenizer, Transformer]":
    """A worker keeps its last encoder from one job to the next."""
    from modeling.encoding.pretrained import load_pretrained  # importing transformers takes seconds

    tokenizer, transformer = load_pretrained(name, depths)
    convert(transformer, precision)
    return tokenizer, transformer.to(device)


def _last_change(name: str) -> float:
    """A folder's files can change under the same name."""
    return max((file.stat().st_mtime for file in Path(name).glob("*")), default=0)


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    group: list[str] = []
    for text in texts:
        group.append(text)
        if sum(map(len, group)) >= CHARACTERS_AT_ONCE:
            yield group
            group = []
    if group:
        yield group
