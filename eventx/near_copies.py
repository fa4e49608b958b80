"""Finding the texts that tell one story in nearly the same words, as reprints of a wire report do."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from itertools import chain
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)

# Ideographs and digits count singly, and letters by the word. Spacing, punctuation, case and width count for nothing.
UNIT = re.compile(r"[\d\u3040-\u9fff\U00020000-\U0003ffff]|[^\W\d_\u3040-\u9fff]+")
UNITS_IN_A_SHINGLE = 4
# Of the shorter text's shingles. Different notices that fill in one form share up to about half.
SHARE_OF_A_COPY = 0.6
FEWEST_SHINGLES_OF_AN_EXCERPT = 30


class CopyFinder(Generic[Key]):
    """Holds some texts, and tells which of them another text copies, or is copied in."""

    def __init__(self, texts: Mapping[Key, str]) -> None:
        self._sizes: dict[Key, int] = {}
        self._holders: dict[int, list[Key]] = defaultdict(list)
        for key, text in texts.items():
            shingles = _shingles(text)
            self._sizes[key] = len(shingles)
            for shingle in shingles:
                self._holders[shingle].append(key)

    def copies_of(self, text: str) -> list[Key]:
        shingles = _shingles(text)
        shared = Counter(chain.from_iterable(self._holders[own] for own in shingles if own in self._holders))
        return [key for key, count in shared.items() if count >= _enough(len(shingles), self._sizes[key])]


def _enough(*sizes: int) -> float:
    """A stock phrase that stands alone as a document is no copy of every text that holds it."""
    return SHARE_OF_A_COPY * min(max(min(sizes), FEWEST_SHINGLES_OF_AN_EXCERPT), max(sizes))


def _shingles(text: str) -> set[int]:
    units = UNIT.findall(unicodedata.normalize("NFKC", text).casefold())
    runs = zip(*(units[skipped:] for skipped in range(UNITS_IN_A_SHINGLE)), strict=False)
    return set(map(hash, runs)) or {hash(tuple(units))}
