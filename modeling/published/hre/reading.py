"""The paper's algorithm 1, for every type of event in many parts at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, log
from typing import NamedTuple

import torch
from torch import Tensor

from eventx.items import Item
from eventx.schema import Schema, Usage
from modeling.heads.judgements import IMPOSSIBLE
from modeling.published.base import Given
from modeling.published.hre.forms import Form, Slot
from modeling.published.hre.memory import Memory, Question
from modeling.published.hre.network import Asked, RecordNetwork
from modeling.published.hre.parts import Cell, Part

MORE_LIKELY_THAN_NOT = log(0.5)


class Filled(NamedTuple):
    slot: Slot
    cell: Cell
    sentence_chance: float
    span_chance: float
    given: Item | None = None


class Found(NamedTuple):
    part: Part
    form: Form
    chance: float
    cells: list[Filled]

    def words(self) -> list[tuple[str | None, object]]:
        return [(own.slot.role, self.part.words(own.cell) if own.slot.role else own.cell) for own in self.cells]


@dataclass
class Reading:
    """Of one type of event in one part."""

    part: Part
    form: Form
    memory: Memory
    given: dict[Cell, list[Item]] | None
    records: list[Found] = field(default_factory=list)

    @property
    def given_triggers(self) -> list[Filled]:
        if self.given is None or not self.form.has_trigger:
            return []
        events = (
            (cell, [own for own in self.given[cell] if (own.kind, own.type) == ("event", self.form.type)])
            for cell in sorted(self.given)
        )
        return [Filled(self.form.slots[0], cell, 1, 1, own[0]) for cell, own in events if own]

    def choices(self, slot: Slot, schema: Schema) -> dict[Cell, Item] | None:
        """None if any span will do."""
        if self.given is None:
            return None
        mentions = [(cell, own) for cell, items in self.given.items() for own in items if own.kind == "mention"]
        types = {own.type for _, own in mentions}
        fit = {
            type for type in types if schema.allows(Usage("argument", slot.role or "", self.form.type, "mention", type))
        }
        return {cell: own for cell, own in mentions if own.type in fit}

    def fill(self, filled: Filled) -> None:
        self.records[-1].cells.append(filled)
        self.memory = self.memory.with_cell(filled.slot.number, filled.cell)

    def close_record(self) -> bool:
        """Whether to read on. A record that says nothing new ends the reading."""
        *earlier, last = self.records
        self.memory = self.memory.for_next_record()
        lacks_trigger = self.form.needs_trigger and not any(own.slot.role is None for own in last.cells)
        if not last.cells or lacks_trigger or last.words() in [own.words() for own in earlier]:
            self.records.pop()
            return False
        return True


class Reader:
    def __init__(
        self, network: RecordNetwork, forms: Sequence[Form], schema: Schema, parts: Sequence[tuple[Part, Given]]
    ) -> None:
        self._network, self._schema, self._read = network, schema, network.encoder([part for part, _ in parts])
        self._readings = [
            [Reading(part, form, Memory(number, at), cells) for at, form in enumerate(forms)]
            for number, (part, given) in enumerate(parts)
            for cells in [None if given is None else _by_cell(part, given)]
        ]

    def records(self) -> list[list[Found]]:
        """For each part."""
        unfinished = [reading for own in self._readings for reading in own]
        while unfinished and (unfinished := self._read_roughly(unfinished)):
            for turn in range(max(len(own.form.slots) for own in unfinished)):
                due = [own for own in unfinished if turn < len(own.form.slots) and (turn or not own.records[-1].cells)]
                if due:
                    self._read_elaborately(due, [own.form.slots[turn] for own in due])
            unfinished = [own for own in unfinished if own.close_record()]
        return [[record for reading in own for record in reading.records] for own in self._readings]

    def _read_roughly(self, readings: list[Reading]) -> list[Reading]:
        """Those that have a record left, which each then begins."""
        chances, begun = self._network.rough(self._read, [own.memory for own in readings]).sigmoid().tolist(), []
        for reading, chance in zip(readings, chances, strict=True):
            done, triggers = len(reading.records), reading.given_triggers
            may_begin = done < reading.form.most_records and (reading.given is None or not reading.form.needs_trigger)
            if done < len(triggers) or (may_begin and chance > 0.5):
                reading.records.append(Found(reading.part, reading.form, chance, []))
                if done < len(triggers):
                    reading.fill(triggers[done])
                begun.append(reading)
        return begun

    def _read_elaborately(self, readings: list[Reading], slots: list[Slot]) -> None:
        questions = [Question(own.memory, slot.number) for own, slot in zip(readings, slots, strict=True)]
        choices = [own.choices(slot, self._schema) for own, slot in zip(readings, slots, strict=True)]
        asked = self._network.ask(self._read, questions)
        located = self._network.locate(self._read, questions, asked).tolist()
        sentences = {
            row: max(allowed, key=own.__getitem__)
            for row, ((empty, *own), cells) in enumerate(zip(located, choices, strict=True))
            for allowed in [range(len(own)) if cells is None else sorted({cell.sentence for cell in cells})]
            if allowed and empty < MORE_LIKELY_THAN_NOT
        }
        if not sentences:
            return
        numbers = [self._read.sentences_of[questions[row].memory.part][at] for row, at in sentences.items()]
        copying = self._network.copy(self._read, numbers, Asked(*(own[list(sentences)] for own in asked)))
        for (row, sentence), firsts, lasts in zip(
            sentences.items(), *(own.cpu() for own in copying.spans()), strict=True
        ):
            reading, cells = readings[row], choices[row]
            if slots[row].role is None:  # a trigger is not read twice
                taken = (own.cells[0].cell for own in reading.records if own.cells)
                firsts[[cell.first for cell in taken if cell.sentence == sentence]] = IMPOSSIBLE
            cell = _likeliest(sentence, firsts, lasts, cells)
            if reading.part.words(cell):
                chances = exp(located[row][sentence + 1]), min(exp(firsts[cell.first] + lasts[cell.last]), 1)
                reading.fill(Filled(slots[row], cell, *chances, cells[cell] if cells else None))


def _by_cell(part: Part, spans: Sequence[Item]) -> dict[Cell, list[Item]]:
    items: dict[Cell, list[Item]] = {}
    for span in spans:
        if cell := part.cell(span):
            items.setdefault(cell, []).append(span)
    return items


def _likeliest(sentence: int, firsts: Tensor, lasts: Tensor, choices: dict[Cell, Item] | None) -> Cell:
    if choices is not None:
        near = [cell for cell in choices if cell.sentence == sentence]
        return max(near, key=lambda cell: float(firsts[cell.first] + lasts[cell.last]))
    best_so_far, first = torch.cummax(firsts, 0)
    last = int((best_so_far + lasts).argmax())
    return Cell(sentence, int(first[last]), last)
