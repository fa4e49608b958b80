"""What a job shows of itself while it runs: its stage, the time left, a log, and training's curves."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from statistics import mean
from typing import Any

from django.utils import timezone

from eventx.messages import Message

LOG_LINES = 200
POINTS_OF_A_CURVE = 100
SECONDS_BEFORE_AN_ESTIMATE = 2


class Journal:
    def __init__(self, log: list[dict[str, Any]], curve: list[dict[str, float]]) -> None:
        """Goes on from an earlier attempt's."""
        self._log, self._curve = log, curve
        self._stage: Message | None = None
        self._done = self._total = self._done_at_first = 0
        self._began = 0.0
        self._losses: list[float] = []

    def note(self, stage: Message, done: int, total: int, figures: Mapping[str, float]) -> bool:
        """Whether the stage is a new one."""
        if is_new := stage != self._stage:
            self._began, self._done_at_first = time.monotonic(), done
            self._write(stage)
        self._stage, self._done, self._total = stage, done, total
        if "loss" in figures:
            self._plot(done, total, figures)
        return is_new

    def fields(self) -> dict[str, object]:
        seconds, done = time.monotonic() - self._began, self._done - self._done_at_first
        is_known = self._total and done > 0 and seconds > SECONDS_BEFORE_AN_ESTIMATE
        return {
            "stage": self._stage and asdict(self._stage),
            "done": self._done,
            "total": self._total,
            "seconds_left": round(seconds / done * max(self._total - self._done, 0)) if is_known else None,
            "log": self._log,
            "curve": self._curve,
        }

    def closed(self, summary: Message) -> dict[str, object]:
        self._write(summary)
        return self.fields() | {"seconds_left": None}

    def _plot(self, step: int, steps: int, figures: Mapping[str, float]) -> None:
        self._losses.append(figures["loss"])
        if len(self._losses) < steps / POINTS_OF_A_CURVE and "dev_f1" not in figures:
            return
        loss, self._losses = mean(self._losses), []
        # A resumed run, or a student after its teacher, goes over steps that are on the curve already.
        self._curve = [point for point in self._curve if point["step"] < step]
        self._curve.append({**figures, "step": step, "loss": round(loss, 4)})
        if (f1 := figures.get("dev_f1")) is not None:
            self._write(
                Message(
                    f"Step {step:,} of {steps:,}: loss {loss:.3f}, F1 {f1:.1f} on a sample of dev",
                    f"第 {step:,}/{steps:,} 步：损失 {loss:.3f}，开发集样本 F1 {f1:.1f}",
                )
            )

    def _write(self, line: Message) -> None:
        self._log = [*self._log[1 - LOG_LINES :], {"at": timezone.now().isoformat(), "text": asdict(line)}]
