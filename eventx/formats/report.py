"""What reading or writing has to tell: faults that stop it, oddities, and what a format could not hold."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from eventx.document import Document
from eventx.items import Item, flatten
from eventx.messages import EventXError, Message

MAX_FAULTS = 100
MAX_LISTED_NOTES = 2_000


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int | None = None

    def says(self, message: Message) -> Message:
        line = Message(f", line {self.line}", f"，第 {self.line} 行") if self.line else Message("", "")
        return Message.verbatim(self.file) + line + Message(": ", "：") + message + Message(".", "。")


@dataclass(frozen=True)
class Record:
    document: Document
    place: Place

    @cached_property
    def items(self) -> list[Item]:
        return flatten(self.document)


class BadInputError(EventXError):
    def __init__(self, faults: list[Message]) -> None:
        super().__init__(Message("\n".join(f.en for f in faults), "\n".join(f.zh for f in faults)))
        self.faults = faults


@dataclass
class Report:
    faults: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    unlisted_notes: int = 0
    left_out: Counter[Message] = field(default_factory=Counter)

    def fault(self, place: Place, cause: Message) -> None:
        self.faults.append(place.says(cause))
        if len(self.faults) >= MAX_FAULTS:
            stopped = Message(f"Reading stopped at {MAX_FAULTS} faults.", f"错误已达 {MAX_FAULTS} 处，停止读取。")
            raise BadInputError([*self.faults, stopped])

    def note(self, place: Place, oddity: Message) -> None:
        if len(self.notes) < MAX_LISTED_NOTES:
            self.notes.append(place.says(oddity))
        else:
            self.unlisted_notes += 1

    def leave_out(self, what: Message, count: int = 1) -> None:
        if count:
            self.left_out[what] += count

    def raise_faults(self) -> None:
        if self.faults:
            raise BadInputError(self.faults)

    def lines(self) -> list[Message]:
        lines = [
            Message(f"Left out: {what.en} ({count:,}).", f"未写入：{what.zh}（{count:,} 处）。")
            for what, count in self.left_out.items()
        ]
        if more := self.unlisted_notes:
            lines.append(Message(f"{more:,} more oddities are not listed.", f"另有 {more:,} 处异常未列出。"))
        return lines + self.notes
