"""Parts of speech and a dictionary, from jieba-rs."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import rjieba

DICTIONARY_LENGTHS = (2, 3, 4)


def parts_of_speech(text: str) -> list[str]:
    """For each character, that of its word."""
    return [part for word, part in rjieba.tag(text) for _ in word]


@lru_cache(2**16)
def part_of_speech(word: str) -> str:
    return rjieba.tag(word, False)[-1][1]


class Dictionary:
    def __init__(self, own_words: Iterable[str] = ()) -> None:
        self._own = set(own_words)
        self._lengths = sorted({*DICTIONARY_LENGTHS, *map(len, self._own)})

    def words_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Every one, however they overlap."""
        for length in self._lengths:
            for start in range(len(text) - length + 1):
                word = text[start : start + length]
                if word in self._own or (length in DICTIONARY_LENGTHS and rjieba.has_word(word)):
                    yield start, start + length
