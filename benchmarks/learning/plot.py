"""Score against cost, for each pool and strategy."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.learning.savings import COSTS, Runs, mean_curve
from modeling.selection import Strategy

COLOURS = {Strategy.GAIN: "#4338ca", Strategy.RANDOM: "#64748b", Strategy.LEAST_CONFIDENT: "#d97706"}
ROUNDS_LEFT_OUT = 1  # the first is the same for all, and would flatten the rest


def plot(pools: Mapping[str, Mapping[Strategy, Runs]], file: Path) -> None:
    figure = Figure(figsize=(3.6 * len(pools), 5.6), layout="constrained")
    rows = figure.subplots(len(COSTS), len(pools), squeeze=False)
    for cost, row in zip(COSTS, rows, strict=True):
        for (name, runs), axes in zip(pools.items(), row, strict=True):
            for strategy, own in runs.items():
                spent, f1 = zip(*mean_curve(own, cost)[ROUNDS_LEFT_OUT:], strict=True)
                seeds = [[point.f1 for point in points] for points in zip(*own, strict=True)][ROUNDS_LEFT_OUT:]
                axes.plot(spent, f1, marker=".", color=COLOURS[strategy], label=strategy)
                axes.fill_between(
                    spent, list(map(min, seeds)), list(map(max, seeds)), color=COLOURS[strategy], alpha=0.12, lw=0
                )
            axes.axhline(mean_curve(runs[Strategy.RANDOM], cost)[-1][1], color="#64748b", lw=0.8, ls=":")
            axes.set(title=name if cost == COSTS[0] else "", xlabel=cost, ylabel="mean F1")
            axes.locator_params(axis="x", nbins=4)
            axes.spines[["top", "right"]].set_visible(False)
    rows[0][0].legend(frameon=False, loc="lower right")
    figure.savefig(file, dpi=110)
