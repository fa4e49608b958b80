"""Cut long texts into windows, and group windows of like length, so that little is spent on padding."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from eventx.sentences import split_sentences

T = TypeVar("T")


def split_windows(text: str, offsets: Sequence[Sequence[int]], limit: int, wanted: int | None = None) -> list[slice]:
    """Runs of at most `limit` tokens that cover them all, and end where a sentence does if they can.

    Only a single sentence makes one longer than `wanted`.
    """
    token_ends = [end for _, end in offsets]
    breaks = [0, *(bisect_right(token_ends, end) for _, end in split_sentences(text)), len(offsets)]
    windows, start = [], 0
    while start < len(offsets):
        last = max(bisect_right(breaks, start + min(wanted or limit, limit)) - 1, bisect_right(breaks, start))
        windows.append(slice(start, min(breaks[last], start + limit)))
        start = windows[-1].stop
    return windows


def batch_by_length(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Indices into `lengths`. A batch ends before padding would take a tenth of a row."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch and (lengths[batch[0]] * (len(batch) + 1) > max_tokens or lengths[index] < 0.9 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def in_groups(parts: Iterable[T], size_of: Callable[[T], int], size: int) -> Iterator[list[T]]:
    """In order. Each group but the last has at least this size, and an empty part counts as one."""
    group: list[T] = []
    filled = 0
    for part in parts:
        group.append(part)
        filled += max(size_of(part), 1)
        if filled >= size:
            yield group
            group, filled = [], 0
    if group:
        yield group
