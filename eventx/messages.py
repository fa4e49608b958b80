"""What EventX says to people. A job may finish before anyone looks, so it keeps both languages."""

from collections.abc import Callable
from dataclasses import dataclass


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


Progress = Callable[[Message, int, int], None]
"""Told the stage, the steps done and the steps in all (0 if unknown). It may raise to stop the work."""


def no_progress(stage: Message, done: int, total: int) -> None:
    """For callers with nobody watching."""
