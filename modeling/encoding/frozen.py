"""A pretrained encoder as it is, with its states cached."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from eventx.document import Document
from eventx.messages import Message, Progress
from modeling.encoding.cache import StateCache
from modeling.encoding.encoder import LOADING, Encoded, Encoder
from modeling.encoding.precision import Precision, choose_hardware
from modeling.encoding.windows import in_groups
from modeling.settings import EncoderSettings

ENCODING = Message("Encoding documents", "正在编码文档")
CHARACTERS_AT_ONCE = 12_000


class Identity(NamedTuple):
    """All that the states depend on, besides the text."""

    name: str
    last_change: float
    depths: tuple[float, ...]
    context_tokens: int
    precision: Precision


# A worker keeps its encoder from one job to the next.
_last_loaded: dict[Identity, Encoder] = {}


class FrozenEncoder:
    def __init__(self, settings: EncoderSettings) -> None:
        self._hardware = choose_hardware(settings.precision)
        last_change = _last_change(settings.encoder)
        self._identity = Identity(
            settings.encoder, last_change, settings.depths, settings.context_tokens, self._hardware.precision
        )
        self._cache = StateCache(repr(tuple(self._identity)))

    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]:
        """The encoder itself loads only if some text is not in the cache."""
        for group in in_groups(texts, len, CHARACTERS_AT_ONCE):
            known = {text: self._cache.get(text, is_gold=is_gold) for text in group}
            missing = [text for text, encoded in known.items() if encoded is None]
            fresh = dict(zip(missing, self._encoder(progress).encode(missing), strict=True)) if missing else {}
            for text, encoded in fresh.items():
                self._cache.put(text, encoded, is_gold=is_gold)
            # Read back, states are mapped from disk, so a large corpus need not fit in memory.
            yield from (known[text] or self._cache.get(text, is_gold=is_gold) or fresh[text] for text in group)

    def encode_gold(self, gold: Sequence[Document], progress: Progress) -> list[Encoded]:
        read: list[Encoded] = []
        for encoded in self.encode((document.text for document in gold), progress, is_gold=True):
            read.append(encoded)
            progress(ENCODING, len(read), len(gold))
        return read

    def cached(self, text: str) -> Encoded | None:
        return self._cache.get(text, is_gold=False)

    def _encoder(self, progress: Progress) -> Encoder:
        if self._identity not in _last_loaded:
            progress(LOADING, 0, 0)
            from modeling.encoding.pretrained import load_pretrained  # importing transformers takes seconds

            _last_loaded.clear()
            tokenizer, transformer = load_pretrained(self._identity.name, self._identity.depths)
            transformer.move_to(self._hardware)
            _last_loaded[self._identity] = Encoder(
                tokenizer, transformer, self._hardware.device, self._identity.context_tokens
            )
        return _last_loaded[self._identity]


def _last_change(name: str) -> float:
    """A folder's files can change under the same name."""
    return max((file.stat().st_mtime for file in Path(name).glob("*")), default=0)
