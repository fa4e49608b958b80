"""What reading or writing has to tell: faults, oddities, and what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from eventx.messages import EventXError, Message

MAX_FAULTS = 1_000
MAX_LISTED_NOTES = 2_000


class Place(NamedTuple):
    file: str
    line: int | None = None
    entry: int | None = None  # in a file whose entries are not lines

    def says(self, message: Message) -> Message:
        where = Message.verbatim(self.file)
        if self.line:
            where += Message(f", line {self.line}", f"，第 {self.line} 行")
        elif self.entry:
            where += Message(f", entry {self.entry}", f"，第 {self.entry} 条")
        return where + Message(": ", "：") + message + Message(".", "。")


class UnreadableError(EventXError):
    """A record, or the rest of a file, cannot be read. The message follows the place's name."""

    def __init__(self, message: Message, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class BadInputError(EventXError):
    def __init__(self, faults: list[Message]) -> None:
        super().__init__(Message("\n".join(f.en for f in faults), "\n".join(f.zh for f in faults)))
        self.faults = faults


@dataclass
class Report:
    skips_bad: bool = False  # a fault then costs only its own record
    faults: list[Message] = field(default_factory=list)
    fault_count: int = 0
    notes: list[Message] = field(default_factory=list)
    unlisted_notes: int = 0
    left_out: Counter[Message] = field(default_factory=Counter)

    def fault(self, place: Place, cause: Message) -> None:
        self.fault_count += 1
        if len(self.faults) < MAX_FAULTS:
            self.faults.append(place.says(cause))
        elif not self.skips_bad:
            stopped = Message(
                f"Reading stopped after {MAX_FAULTS:,} faults.", f"错误超过 {MAX_FAULTS:,} 处，停止读取。"
            )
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
        if self.faults and not self.skips_bad:
            raise BadInputError(self.faults)

    def oddities(self) -> list[Message]:
        lines = [
            Message(f"Left out: {what.en} ({count:,}).", f"未保留：{what.zh}（{count:,} 处）。")
            for what, count in self.left_out.items()
        ]
        if more := self.unlisted_notes:
            lines.append(Message(f"{more:,} more oddities are not listed.", f"另有 {more:,} 处异常未列出。"))
        return lines + self.notes

    def lines(self) -> list[Message]:
        count = self.fault_count
        skipped = Message(f"Faults, whose records were skipped: {count:,}.", f"有 {count:,} 处错误，相应记录已跳过。")
        return [*([skipped] if count else []), *self.faults, *self.oddities()]
