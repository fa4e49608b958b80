"""The request or job that this thread works for, which each line of the log names."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_subject = ContextVar("subject", default="-")


@contextmanager
def working_for(subject: str) -> Iterator[None]:
    token = _subject.set(subject)
    try:
        yield
    finally:
        _subject.reset(token)


def name_subject(record: logging.LogRecord) -> bool:
    record.subject = _subject.get()
    return True
