"""A frozen encoder: batched by length, in reduced precision, and cached."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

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


class Identity(NamedTuple):
    """All that the states depend on, besides the text."""

    name: str
    last_change: float
    depths: tuple[float, ...]
    precision: Precision


# A worker keeps its encoder from one job to the next.
_last_loaded: "dict[Identity, tuple[Tokenizer, Transformer]]" = {}


class FrozenEncoder:
    def __init__(self, settings: QuickSettings) -> None:
        precision = fastest_precision(best_device()) if settings.precision == "auto" else settings.precision
        self._device = torch.device("cpu") if precision == "int8" else best_device()
        self._identity = Identity(settings.encoder, _last_change(settings.encoder), settings.depths, precision)
        self._cache = StateCache(repr(tuple(self._identity)))

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        """The encoder itself loads only if some text is not in the cache."""
        for group in _groups(texts):
            known = {text: self._cache.get(text) for text in group}
            missing = [text for text, encoded in known.items() if encoded is None]
            fresh = dict(zip(missing, self._run(missing, progress), strict=True)) if missing else {}
            for text, encoded in fresh.items():
                self._cache.put(text, encoded, evict=is_gold)
            # Read back, states are mapped from disk, so a large corpus need not fit in memory.
            yield from (known[text] or self._cache.get(text) or fresh[text] for text in group)

    @torch.no_grad()
    def _run(self, texts: list[str], progress: Progress) -> list[Encoded]:
        tokenizer, transformer = _prepare(self._identity, self._device, progress)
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


def _prepare(identity: Identity, device: torch.device, progress: Progress) -> "tuple[Tokenizer, Transformer]":
    if identity not in _last_loaded:
        progress(LOADING, 0, 0)
        from modeling.encoding.pretrained import load_pretrained  # importing transformers takes seconds

        _last_loaded.clear()
        tokenizer, transformer = load_pretrained(identity.name, identity.depths)
        convert(transformer, identity.precision)
        _last_loaded[identity] = tokenizer, transformer.to(device)
    return _last_loaded[identity]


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
