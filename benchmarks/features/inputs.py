"""The two sizes, and timing something at both."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.figures import Figure
from eventx.document import Document

TIMES = 100
MOST_GROWTH = 1.5 * TIMES  # with room for a shared machine's noise


@dataclass
class Input:
    documents: list[Document]
    folder: Path
    project: str = ""  # its path in the API, once it is imported
    long_document: str = ""  # the same, for one text that is as many times as long

    @property
    def file(self) -> Path:
        return self.folder / "gold.jsonl"


def growth(name: str, inputs: tuple[Input, Input], feature: Callable[[Input], object]) -> Figure:
    seconds = []
    for own in inputs:
        began = time.perf_counter()
        feature(own)
        seconds.append(time.perf_counter() - began)
    small, large = seconds
    return Figure(f"{name:<44}{small:8.3f} s{large:9.3f} s   growth", large / small, at_most=MOST_GROWTH)
