"""Examples of like length go together, so that little is spent on padding."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from modeling.encoding.windows import in_groups

T = TypeVar("T")
R = TypeVar("R")

MOST_TOKENS = 400  # in one sequence. A longer sentence is read in pieces
TOKENS_AT_ONCE = 3_000
LENGTH_JITTER = 0.15


def training_batches(
    examples: Sequence[T], length_of: Callable[[T], int], size_of: Callable[[T], int], size: int, seed: int
) -> list[list[T]]:
    shuffler = random.Random(seed)
    ordered = sorted(examples, key=lambda example: length_of(example) * (1 + LENGTH_JITTER * shuffler.random()))
    return list(in_groups(ordered, size_of, size))


def run_in_batches(
    examples: Sequence[T],
    length_of: Callable[[T], int],
    run: Callable[[list[T]], list[R]],
    rows_of: Callable[[T], int] = lambda _: 1,
) -> list[R]:
    """The results are in the order of the examples."""
    lengths = [length_of(example) for example in examples]
    results: dict[int, R] = {}
    ordered = sorted(range(len(examples)), key=lengths.__getitem__)
    for batch in in_groups(ordered, lambda number: lengths[number] * rows_of(examples[number]), TOKENS_AT_ONCE):
        results |= zip(batch, run([examples[number] for number in batch]), strict=True)
    return [results[number] for number in range(len(examples))]
