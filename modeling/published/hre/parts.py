"""A document as parts of whole sentences, and the gold records of each."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

from torch import Tensor

from eventx.items import Item
from modeling.encoding.encoder import Encoded
from modeling.encoding.windows import split_windows
from modeling.heads.layout import Layout
from modeling.published.batching import MOST_TOKENS
from modeling.published.hre.forms import Form

MOST_SENTENCES = 128


class Cell(NamedTuple):
    """A span: its sentence in the part, and its first and last token in that sentence."""

    sentence: int
    first: int
    last: int


Record = tuple[Cell | None, ...]  # one for each slot of its form


@dataclass(frozen=True)
class Part:
    layout: Layout
    sentences: list[slice]
    states: Tensor  # of the whole document

    @property
    def length(self) -> int:
        return int(self.sentences[-1].stop - self.sentences[0].start)

    @cached_property
    def _starts(self) -> list[int]:
        return [own.start for own in self.sentences]

    def cell(self, item: Item) -> Cell | None:
        """None unless it starts in this part. One that runs on past its sentence is cut there."""
        tokens = self.layout.tokens(item)
        if not tokens or not self.sentences[0].start <= tokens[0] < self.sentences[-1].stop:
            return None
        number = bisect_right(self._starts, tokens[0]) - 1
        sentence = self.sentences[number]
        return Cell(number, tokens[0] - sentence.start, min(tokens[1], sentence.stop - 1) - sentence.start)

    def characters(self, cell: Cell) -> tuple[int, int]:
        start = self.sentences[cell.sentence].start
        return self.layout.starts[start + cell.first], self.layout.ends[start + cell.last]

    def words(self, cell: Cell | None) -> str:
        return self.layout.text[slice(*self.characters(cell))] if cell else ""


def split_parts(text: str, encoded: Encoded) -> list[Part]:
    """Of about equal length, and one for most documents."""
    layout = Layout.of(text, encoded.offsets)
    sentences = split_windows(text, encoded.offsets.tolist(), MOST_TOKENS, wanted=1)
    count = ceil(len(sentences) / MOST_SENTENCES)
    bounds = [(len(sentences) * at // count, len(sentences) * (at + 1) // count) for at in range(count)]
    return [Part(layout, sentences[start:end], encoded.states) for start, end in bounds]


def gold_records(part: Part, items: Sequence[Item], forms: Sequence[Form]) -> list[list[Record]]:
    """For each form, in the order of the text."""
    cells: dict[str | None, Cell] = {item.id: cell for item in items if (cell := part.cell(item))}
    mentions = {item.id for item in items if item.kind == "mention" and item.id in cells}
    recurrences = defaultdict(list)
    for cell in sorted(cells[id] for id in mentions):
        recurrences[part.words(cell)].append(cell)
    fillers = {
        (own.source, own.type): cells[own.target]
        for own in reversed(items)
        if own.kind == "argument" and own.target in mentions
    }

    def records(form: Form) -> Iterator[Record]:
        triggers = set()
        for event in items:
            if event.kind == "event" and event.type == form.type:
                record = tuple(
                    fillers.get((event.id, own.role)) if own.role else cells.get(event.id) for own in form.slots
                )
                if event.id in cells and cells[event.id] not in triggers:  # a trigger is read only once
                    triggers.add(cells[event.id])
                    yield record
                elif event.start is None and any(record):
                    yield _drawn_together([recurrences[part.words(cell)] for cell in record])

    return [_in_text_order(list(records(form)), has_trigger=form.has_trigger) for form in forms]


def _drawn_together(choices: list[list[Cell]]) -> Record:
    """A record names words, not places. Each cell is taught where most of the record's other words stand too."""
    company: dict[int, float] = defaultdict(float)
    for cells in choices:
        sentences = {cell.sentence for cell in cells}
        for sentence in sentences:
            company[sentence] += 1 / len(sentences)
    return tuple(max(cells, key=lambda cell: company[cell.sentence], default=None) for cells in choices)


def _in_text_order(records: list[Record], *, has_trigger: bool) -> list[Record]:
    """By the trigger, or else by the first of the cells that are shared least."""
    uses = Counter(cell for record in records for cell in set(record))

    def place(record: Record) -> Cell:
        return record[0] if has_trigger and record[0] else min((uses[cell], cell) for cell in record if cell)[1]

    return sorted(records, key=place)
