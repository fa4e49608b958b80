"""What EventX says to people. A job may finish before anyone looks, so it keeps both languages."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Message:
    en: str
    zh: str

    def __str__(self) -> str:
        return self.en

    def __add__(self, other: "Message") -> "Message":
        return Message(self.en + other.en, self.zh + other.zh)

    @classmethod
    def verbatim(cls, text: str) -> "Message":
        """For names, and for the words of a library."""
        return cls(text, text)


class EventXError(Exception):
    """A failure that the user can put right, shown to them as it is."""

    def __init__(self, message: Message) -> None:
        super().__init__(message.en)
        self.message = message


class Progress(Protocol):
    def __call__(self, stage: Message, done: int, total: int, **figures: float) -> None:
        """`total` is 0 if unknown. Training also tells its `loss`, and at times `dev_f1`. Raising stops the work."""


def no_progress(stage: Message, done: int, total: int, **figures: float) -> None:
    """For callers with nobody watching."""
