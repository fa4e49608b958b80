"""Documents as fine-tuning takes them, and the variations that keep an encoder from learning them by heart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.encoding.encoder import Window
from modeling.heads.examples import Example
from modeling.heads.judgements import Judgement

MentionSort = tuple[int, frozenset[int], int]  # its type, the roles that it fills, and its length in tokens


class Lesson(NamedTuple):
    windows: list[Window]
    example: Example
    teachers_scores: dict[str, Judgement] | None = None  # where a model made the labels

    @property
    def tokens(self) -> Tensor:
        return torch.tensor([token for window in self.windows for token in window])


class Variations:
    """Hides some tokens, and puts other documents' mentions in the place of some. The labels stay right."""

    def __init__(self, gold: Sequence[Lesson], mask_id: int, masking: float, swapping: float) -> None:
        self._mask_id, self._masking, self._swapping = mask_id, masking, swapping
        self._mentions: dict[MentionSort, list[Tensor]] = defaultdict(list)
        for lesson in gold:
            tokens = lesson.tokens
            for place, sort in _lone_mentions(lesson.example):
                self._mentions[sort].append(tokens[place])

    def of(self, lesson: Lesson) -> list[Window]:
        tokens = lesson.tokens
        for place, sort in _lone_mentions(lesson.example):
            if float(torch.rand(())) < self._swapping:
                others = self._mentions[sort]
                tokens[place] = others[int(torch.randint(len(others), ()))]
        tokens.masked_fill_(torch.rand(len(tokens)) < self._masking, self._mask_id)
        return [window.tolist() for window in tokens.split([len(window) for window in lesson.windows])]


def _lone_mentions(example: Example) -> Iterator[tuple[slice, MentionSort]]:
    """Those that share no token with another span."""
    spans = example.spans
    places = [range(first, last + 1) for first, last in zip(spans.first.tolist(), spans.last.tolist(), strict=True)]
    covering = Counter(token for place in places for token in place)
    roles: dict[int, set[int]] = defaultdict(set)
    for _, row, role in example.links["argument"].tolist() if "argument" in example.links else ():
        roles[row].add(role)
    for row in example.entities.rows.tolist():
        place = places[row]
        if all(covering[token] == 1 for token in place):
            yield slice(place.start, place.stop), (int(spans.types[row]), frozenset(roles[row]), len(place))
