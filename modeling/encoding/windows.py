"""Cut long texts into windows, and group windows of like length, so that little is spent on padding."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from eventx.sentences import split_sentences


def split_windows(text: str, offsets: Sequence[tuple[int, int]], limit: int) -> list[slice]:
    """Runs of at most `limit` tokens that cover them all, and end where a sentence does if they can."""
    token_ends = [end for _, end in offsets]
    breaks = [0, *(bisect_right(token_ends, end) for _, end in split_sentences(text)), len(offsets)]
    windows, start = [], 0
    while start < len(offsets):
        stop = breaks[bisect_right(breaks, start + limit) - 1]
        windows.append(slice(start, stop if stop > start else start + limit))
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
