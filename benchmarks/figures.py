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

    @property
    def is_missed(self) -> bool:
        return self.at_least is not None and self.value < self.at_least


def report(figures: Iterable[Figure]) -> NoReturn:
    """Exits with 1 if a target is missed."""
    missed = False
    for figure in figures:
        target = (
            ""
            if figure.at_least is None
            else f"  target {figure.at_least:g}  {'MISSED' if figure.is_missed else 'met'}"
        )
        print(f"{figure.name:<62}{figure.value:8.1f}{target}", flush=True)
        missed |= figure.is_missed
    sys.exit(missed)
