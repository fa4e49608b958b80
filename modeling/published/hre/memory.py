"""What a reading has found so far, and the questions that it asks next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from modeling.published.hre.forms import Form
from modeling.published.hre.parts import Cell, Record

MOST_REMEMBERED = 96  # the latest arguments, so that cost does not grow with the cube of the records


class Argument(NamedTuple):
    record: int
    slot: int
    cell: Cell


class Memory(NamedTuple):
    """Of one type of event in one part, while its record of this number is being read."""

    part: int
    form: int
    record: int = 0
    arguments: tuple[Argument, ...] = ()

    def with_cell(self, slot: int, cell: Cell | None) -> "Memory":
        if cell is None:
            return self
        return self._replace(arguments=(*self.arguments, Argument(self.record, slot, cell))[-MOST_REMEMBERED:])

    def for_next_record(self) -> "Memory":
        return self._replace(record=self.record + 1)


class Question(NamedTuple):
    memory: Memory
    slot: int | None  # None asks, in rough reading, whether another record is left


def taught(memory: Memory, form: Form, records: Sequence[Record]) -> Iterator[tuple[Question, Cell | bool | None]]:
    """Teacher forcing: every question that a faultless reading asks, with its answer."""
    for record in records:
        yield Question(memory, None), True
        for slot, cell in zip(form.slots, record, strict=True):
            yield Question(memory, slot.number), cell
            memory = memory.with_cell(slot.number, cell)
        memory = memory.for_next_record()
    yield Question(memory, None), False
