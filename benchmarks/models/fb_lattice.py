"""`fb-lattice` in its paper's four variants, and its speed beside the reference lattice."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from unittest.mock import patch

import torch
from matplotlib.figure import Figure as Picture

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.plain import timed
from benchmarks.models.reference_lattice import reference_lattice
from benchmarks.models.runs import Run, run
from modeling.layers.lattice import LatticeLstm
from modeling.published.batching import training_batches
from modeling.published.fb_lattice.model import LatticeModel, Lesson
from modeling.training import ADAM_W

VARIANTS = {
    "feedback": "FB-Lattice-BiLSTM-CRF",
    "lattice": "two tasks and a lattice",
    "two-tasks": "two tasks",
    "one-task": "BiLSTM-CRF",
}
TARGETS = {"trigger": 60.0, "mention": 61.0, "argument": None}
LEAST_SPEED_UP = 10
BATCHES_TIMED = 6


def measure(corpus: Corpus, kept: Path, picture: Path | None) -> Iterator[Figure]:
    runs, elements = {}, {}
    for variant in VARIANTS:
        trained = runs[variant] = run(corpus, kept, "fb-lattice", variant=variant)
        assert isinstance(trained.model, LatticeModel)
        name, scores = f"fb-lattice, {variant}", corpus.f1(list(trained.model.predict(corpus.test)))
        elements[variant] = trained.model.element_f1(corpus.test)
        yield Figure(f"{name}: CPU minutes to train", trained.minutes)
        yield Figure(f"{name}: element F1", elements[variant])
        for measure, target in TARGETS.items():
            yield Figure(f"{name}: {measure} F1", scores[measure], target if variant == "feedback" else None)
    yield Figure("fb-lattice: element F1 gained over BiLSTM-CRF", elements["feedback"] - elements["one-task"])
    if picture:
        _plot(runs, picture)
    model = runs["feedback"].model
    assert isinstance(model, LatticeModel)
    yield Figure("fb-lattice: the reference's training time / its own", _speed_up(model, corpus), LEAST_SPEED_UP)


def _speed_up(model: LatticeModel, corpus: Corpus) -> float:
    """On the same sentences, with the same loss. Both take one step of the optimiser for each batch."""
    lessons = [lesson for document in corpus.train for lesson in model.lessons(document)]
    size = model.manifest.settings.batch_size
    batches = training_batches(lessons, lambda own: len(own.elements), lambda _: 1, size, seed=0)
    optimizer = ADAM_W(model.network.train().parameters(), lr=0)

    def step(parts: Sequence[Sequence[Lesson]]) -> None:
        torch.stack([model.loss(part, 0)[0] for part in parts]).mean().backward()
        optimizer.step()
        optimizer.zero_grad()

    own, reference = 0.0, 0.0
    for batch in random.Random(0).sample(batches, BATCHES_TIMED):
        own += timed(step, [batch])[1]
        with patch.object(LatticeLstm, "forward", reference_lattice):
            reference += timed(step, [[lesson] for lesson in batch])[1]
    return reference / own


def _plot(runs: Mapping[str, Run], file: Path) -> None:
    picture = Picture(figsize=(5.6, 3.4), layout="constrained")
    axes = picture.subplots()
    for variant, (model, _, curve) in runs.items():
        assert isinstance(model, LatticeModel)
        shares, f1 = zip(*curve, strict=True)
        axes.plot([share * model.manifest.settings.epochs for share in shares], f1, marker=".", label=VARIANTS[variant])
    axes.set(xlabel="epoch", ylabel="element F1 on dev")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    picture.savefig(file, dpi=110)
