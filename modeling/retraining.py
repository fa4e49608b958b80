"""When retraining starts afresh, and when it only takes in the new documents. Free of torch."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

# Taking documents in gains about half as much from them as a fresh start does, so one follows a little growth.
GROWTH_BETWEEN_FRESH_STARTS = 1.2
MOST_TAKEN_IN_AT_ONCE = 20
REHEARSED = 40


def is_fresh_start_due(documents: int, at_last_start: int) -> bool:
    return documents >= GROWTH_BETWEEN_FRESH_STARTS * at_last_start


def choose_to_rehearse(known: Sequence[T]) -> list[T]:
    return random.Random(len(known)).sample(known, min(len(known), REHEARSED))
