"""Records set aside on disk, for a writer that must know all of them before it starts."""

import pickle
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from tempfile import TemporaryFile
from typing import Self

from eventx.formats.record import Record
from eventx.formats.report import Report
from eventx.formats.usage import LabelUsage
from eventx.messages import Message
from eventx.splits import hash_text

PARTS = ("train", "dev", "test")


class Spool:
    def __init__(self, records: Iterable[Record]) -> None:
        self._records = records
        self._hashes: list[str] = []
        self.used = LabelUsage()

    def __enter__(self) -> Self:
        self._file = TemporaryFile()
        for record in self.used.watch(self._records):
            pickle.dump(record, self._file)
            self._hashes.append(hash_text(record.text))
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def records(self, wanted: Container[str] | None = None) -> Iterator[Record]:
        """`wanted` has the hashes of their texts."""
        self._file.seek(0)
        for text_hash in self._hashes:
            record = pickle.load(self._file)
            if wanted is None or text_hash in wanted:
                yield record

    def split(self, shares: Sequence[float], seed: int, report: Report) -> dict[str, Iterable[Record]]:
        """By text, so it does not depend on the documents' order, and one text is never in two parts."""
        shuffled = sorted(set(self._hashes), key=lambda own: hash_text(f"{seed} {own}"))
        edges = [0, *(round(len(shuffled) * total / sum(shares)) for total in accumulate(shares))]
        parts = {
            name: set(shuffled[a:b])
            for name, share, (a, b) in zip(PARTS, shares, pairwise(edges), strict=True)
            if share
        }
        sizes = ", ".join(f"{name} {sum(own in texts for own in self._hashes):,}" for name, texts in parts.items())
        report.notes.append(Message(f"Documents in each part: {sizes}.", f"各部分的文档数：{sizes}。"))
        return {name: self.records(texts) for name, texts in parts.items()}
