"""Sentences as characters, lattice words and two rows of tags."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import torch
from pydantic import BaseModel, Field
from torch import Tensor

from eventx.document import Document
from eventx.items import Item, Kind, flatten
from eventx.tagging import TypedSpan, to_tags
from modeling.encoding.windows import split_windows
from modeling.layers.padding import mask_of, pad
from modeling.published.batching import MOST_TOKENS
from modeling.published.chinese import Dictionary
from modeling.published.fb_lattice.vocabulary import Vocabulary


class Tasks(BaseModel):
    """The labels of each row of tags. A task with none is not learned."""

    elements: list[str] = Field(description="`event:TYPE` and `argument:ROLE`.")
    entities: list[str]


class Sentence(NamedTuple):
    text: str
    window: slice
    characters: Tensor  # [n]
    words: Tensor  # [words, 4]: first character, last character, the word's number, its part of speech


class Batch(NamedTuple):
    characters: Tensor  # [batch, n]
    mask: Tensor
    words: Tensor  # [words, 5]: the row, and then as in a sentence

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        characters = [own.characters for own in sentences]
        rows = torch.repeat_interleave(torch.tensor([len(own.words) for own in sentences]))
        words = torch.cat([rows[:, None], torch.cat([own.words for own in sentences])], 1)
        return cls(pad(characters), mask_of(characters), words)


def read_sentences(text: str, vocabulary: Vocabulary, dictionary: Dictionary) -> Iterator[Sentence]:
    for window in split_windows(text, [(at, at + 1) for at in range(len(text))], MOST_TOKENS, wanted=1):
        own = text[window]
        if not own.isspace():
            words = [
                (start, end - 1, *vocabulary.number_word(own[start:end])) for start, end in dictionary.words_in(own)
            ]
            yield Sentence(
                own, window, vocabulary.number_characters(own), torch.tensor(words, dtype=torch.long).view(-1, 4)
            )


def element_spans(document: Document) -> list[TypedSpan]:
    """Triggers by type, then the mentions that fill a role. One that fills several keeps the first."""
    items = flatten(document)
    triggers = {item.id for item in items if item.kind == "event" and item.start is not None}
    roles = {own.target: own.type for own in reversed(items) if own.kind == "argument" and own.source in triggers}
    return [span._replace(type=f"event:{span.type}") for span in spans_of(items, "event")] + [
        TypedSpan(own.start, own.end, f"argument:{roles[own.id]}") for own in document.mentions or [] if own.id in roles
    ]


def spans_of(items: Sequence[Item], kind: Kind) -> list[TypedSpan]:
    return [
        TypedSpan(item.start, item.end, item.type)
        for item in items
        if item.kind == kind and item.start is not None and item.end is not None
    ]


def tag_rows(length: int, spans: Sequence[TypedSpan], sentences: Sequence[Sentence]) -> list[list[str]]:
    """A span that runs on from one sentence begins anew in the next."""
    tags, _ = to_tags(length, spans)
    return [[row[0].replace("I", "B", row[0][0] == "I"), *row[1:]] for row in (tags[own.window] for own in sentences)]
