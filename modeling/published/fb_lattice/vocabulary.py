"""The characters and words that have vectors, and what those start from."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn import functional

from eventx.messages import Progress
from modeling.encoding.encoder import LOADING
from modeling.published.chinese import Dictionary, part_of_speech
from modeling.published.settings import LatticeSettings

UNKNOWN = 0
LEAST_SIGHTINGS_OF_A_WORD = 3


class Vocabulary(BaseModel):
    """Each list is numbered from 1."""

    characters: str
    words: list[str]
    parts_of_speech: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], dictionary: Dictionary, other_characters: Sequence[str]) -> Self:
        seen = Counter(text[start:end] for text in texts for start, end in dictionary.words_in(text))
        return cls(
            characters="".join(sorted({*other_characters, *(character for text in texts for character in text)})),
            words=sorted(word for word, count in seen.items() if count >= LEAST_SIGHTINGS_OF_A_WORD),
            parts_of_speech=sorted(set(map(part_of_speech, seen))),
        )

    def number_characters(self, text: str) -> Tensor:
        return torch.tensor([self._numbers[0].get(character, UNKNOWN) for character in text])

    def number_word(self, word: str) -> tuple[int, int]:
        """Itself, and its part of speech."""
        return self._numbers[1].get(word, UNKNOWN), self._numbers[2].get(part_of_speech(word), UNKNOWN)

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        lists = self.characters, self.words, self.parts_of_speech
        return [{entry: number for number, entry in enumerate(own, 1)} for own in lists]


def start_vocabulary(
    texts: Sequence[str], settings: LatticeSettings, progress: Progress
) -> tuple[Vocabulary, Tensor | None]:
    """With pretrained embeddings, also [characters, width]: the main components of the encoder's own table."""
    dictionary = Dictionary(settings.words)
    if settings.embeddings == "random":
        return Vocabulary.of(texts, dictionary, ()), None
    progress(LOADING, 0, 0)
    from modeling.encoding.pretrained import load_pretrained  # importing transformers takes seconds

    tokenizer, transformer = load_pretrained(settings.encoder, (0,))
    vocabulary = Vocabulary.of(texts, dictionary, tokenizer.characters())
    tokens = [tokenizer.tokenize(character).ids or [tokenizer.mask_id] for character in vocabulary.characters]
    vectors = transformer.token_vectors()[[own[-1] for own in tokens]]
    vectors = functional.normalize(vectors - vectors.mean(0), dim=1)
    components = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, : settings.embedding_width]
    narrow = functional.normalize(vectors @ components, dim=1) * components.shape[1] ** 0.5
    return vocabulary, functional.pad(narrow, (0, settings.embedding_width - narrow.shape[1]))
