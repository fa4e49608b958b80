"""What each strategy costs to reach the score that random order has with 100 documents."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from math import inf
from pathlib import Path
from statistics import mean, stdev

from benchmarks.figures import Figure
from benchmarks.learning.pools import Pool
from benchmarks.learning.simulation import Point, simulate
from modeling.selection import DEFAULT_STRATEGY, Strategy

SEEDS = range(5)
COSTS = ("characters", "edits")
TARGET_SHARE = 0.7
EARLY_DOCUMENTS = 25
EARLY_TARGETS = {"trigger": 60, "mention": 58}

Runs = list[list[Point]]  # for each seed


def run_all(name: str, pool: Pool, strategies: Sequence[Strategy], kept: Path) -> dict[Strategy, Runs]:
    """A run whose file is in `kept` is not made again."""
    runs: dict[Strategy, Runs] = {strategy: [] for strategy in strategies}
    for seed in SEEDS:
        for strategy in strategies:
            file = kept / f"{name}-{strategy}-{seed}.json"
            if not file.exists():
                points = simulate(pool.documents, pool.test, pool.schema, strategy, seed)
                file.write_text(json.dumps([asdict(point) for point in points]))
            runs[strategy].append([Point(**point) for point in json.loads(file.read_text())])
    return runs


def mean_curve(runs: Runs, cost: str) -> list[tuple[float, float]]:
    rounds = zip(*runs, strict=True)
    return [(mean(getattr(own, cost) for own in points), mean(own.f1 for own in points)) for points in rounds]


def figures(name: str, runs: Mapping[Strategy, Runs], *, has_targets: bool) -> Iterator[Figure]:
    for strategy, own in runs.items():
        last = [points[-1].f1 for points in own]
        yield Figure(f"{name}, {strategy}: F1 with 100 documents", mean(last))
        yield Figure(f"{name}, {strategy}: its standard deviation over the seeds", stdev(last))
        is_held_to_target = has_targets and strategy == DEFAULT_STRATEGY
        for cost in COSTS if strategy != Strategy.RANDOM else ():
            shares = [_share([mine], [random], cost) for mine, random in zip(own, runs[Strategy.RANDOM], strict=True)]
            label = f"{name}, {strategy}: share of random's {cost}"
            share = _share(own, runs[Strategy.RANDOM], cost)
            yield Figure(label, share, at_most=TARGET_SHARE if is_held_to_target else None)
            yield Figure(f"{label}, best seed", min(shares))
            yield Figure(f"{label}, worst seed", max(shares))
        early = [point for points in own for point in points if point.documents == EARLY_DOCUMENTS]
        for measure, target in EARLY_TARGETS.items() if has_targets else ():
            f1 = mean(getattr(point, measure) for point in early)
            label = f"{name}, {strategy}: {measure} F1 with {EARLY_DOCUMENTS} documents"
            yield Figure(label, f1, at_least=target if is_held_to_target else None)


def _share(runs: Runs, at_random: Runs, cost: str) -> float:
    """Between rounds, by straight lines. Infinite if 100 documents do not get there."""
    full_cost, goal = mean_curve(at_random, cost)[-1]
    for (spent, f1), (next_spent, next_f1) in pairwise([(0.0, 0.0), *mean_curve(runs, cost)]):
        if next_f1 >= goal:
            return (spent + (next_spent - spent) * (goal - f1) / (next_f1 - f1)) / full_cost
    return inf
