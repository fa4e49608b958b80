"""Between a document's items and the CEN-t tags of its passages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from eventx.cent import CAUSE, EFFECT, NEITHER, TEXT, CentTags, from_cent, to_cent
from eventx.items import Item
from eventx.schema import Schema, Usage
from eventx.suggestions import suggested_link, suggested_span
from modeling.encoding.windows import split_windows
from modeling.heads.layout import Layout
from modeling.layers.crf import FORBIDDEN
from modeling.published.batching import MOST_TOKENS
from modeling.published.trigger_types import TriggerTypes

LETTERS = TEXT + CAUSE + EFFECT + NEITHER
BOUNDARIES = "OBI"


class Tags(NamedTuple):
    """As numbers, for a passage or for a batch of them."""

    letters: Tensor
    boundaries: Tensor


class Reading(NamedTuple):
    tags: Tags
    letter_chances: Tensor  # [..., n, letters]
    boundary_chances: Tensor


class Passage(NamedTuple):
    layout: Layout
    window: slice
    triggers: dict[tuple[int, int], Item]  # gold or given, by their tokens within the passage

    @property
    def length(self) -> int:
        return int(self.window.stop - self.window.start)

    def gold_tags(self, links: Sequence[Item]) -> Tags:
        places = {item.id: place for place, item in self.triggers.items()}
        pairs = [
            (places[own.source], places[own.target]) for own in links if own.source in places and own.target in places
        ]
        letters, boundaries = to_cent(self.length, self.triggers, pairs)
        return Tags(torch.tensor([*map(LETTERS.index, letters)]), torch.tensor([*map(BOUNDARIES.index, boundaries)]))

    def letter_bonus(self, leaning: float, *, is_given: bool) -> Tensor:
        """[n, letters]. It favours causes and effects, and allows no triggers but the given ones."""
        is_trigger = torch.zeros(self.length, 1, dtype=torch.bool)
        for start, end in self.triggers:
            is_trigger[start:end] = True
        is_ruled_out = (is_trigger == torch.tensor([letter == TEXT for letter in LETTERS])) & is_given
        return torch.where(is_ruled_out, FORBIDDEN, leaning * torch.tensor([own in (CAUSE, EFFECT) for own in LETTERS]))


def split_passages(text: str, offsets: Tensor, items: Sequence[Item], tokens: int) -> list[Passage]:
    layout, windows = Layout.of(text, offsets), split_windows(text, offsets.tolist(), MOST_TOKENS, wanted=tokens)
    passages = [Passage(layout, window, {}) for window in windows]
    passage_at = [passage for passage in passages for _ in range(passage.length)]
    for item in items:
        if item.kind == "event" and (place := layout.tokens(item)):
            _, window, triggers = passage_at[place[0]]
            triggers.setdefault((place[0] - window.start, min(place[1] + 1, window.stop) - window.start), item)
    return passages


class PassageDecoder(NamedTuple):
    schema: Schema
    relation: str
    trigger_types: TriggerTypes

    def items(self, passage: Passage, reading: Reading, *, is_given: bool) -> Iterator[Item]:
        letters, boundaries = (own.tolist() for own in reading.tags)
        runs, pairs = from_cent(CentTags([LETTERS[own] for own in letters], [BOUNDARIES[own] for own in boundaries]))
        if is_given:  # touching triggers with one letter make one run
            events = {run: [own for (at, _), own in passage.triggers.items() if run[0] <= at < run[1]] for run in runs}
        else:
            events = {run: [self._event(passage, reading, *run)] for run in runs if _has_text(passage, *run)}
            yield from (own for [own] in events.values())
        sureness = reading.letter_chances[range(len(letters)), letters].tolist()
        joined = reading.boundary_chances[:, BOUNDARIES.index("I")].tolist()
        for cause, effect in pairs:
            first, last = sorted((cause[0], effect[0]))
            chance = sureness[first] * sureness[last] * min(joined[first + 1 : last + 1])
            for source in events.get(cause, ()):
                for target in events.get(effect, ()):
                    if self.schema.allows(Usage("relation", self.relation, source.type, "event", target.type)):
                        yield suggested_link("relation", self.relation, source, target, chance)

    def _event(self, passage: Passage, reading: Reading, start: int, end: int) -> Item:
        first, last = _characters(passage, start, end)
        type, share = self.trigger_types.guess(passage.layout.text[first:last])
        chance = 1 - float(reading.letter_chances[start:end, LETTERS.index(TEXT)].max())
        return suggested_span("event", type, first, last, chance * share)


def _characters(passage: Passage, start: int, end: int) -> tuple[int, int]:
    return passage.layout.starts[passage.window.start + start], passage.layout.ends[passage.window.start + end - 1]


def _has_text(passage: Passage, start: int, end: int) -> bool:
    """A tokenizer may give a blank a token of its own."""
    first, last = _characters(passage, start, end)
    return first < last
