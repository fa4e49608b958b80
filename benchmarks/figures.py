"""Print each figure beside its target."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        is_too_low = self.at_least is not None and self.value < self.at_least
        return is_too_low or (self.at_most is not None and self.value > self.at_most)


def report(figures: Iterable[Figure]) -> NoReturn:
    """Exits with 1 if a target is missed."""
    missed = False
    for figure in figures:
        bounds = {"at least": figure.at_least, "at most": figure.at_most}
        target = "".join(f"  {word} {bound:g}" for word, bound in bounds.items() if bound is not None)
        verdict = target and (": MISSED" if figure.is_missed else ": met")
        print(f"{figure.name:<76}{figure.value:9.2f}{target}{verdict}", flush=True)
        missed |= figure.is_missed
    sys.exit(missed)
