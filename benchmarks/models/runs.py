"""Trainings that are kept, so that a benchmark can be stopped and taken up again."""

import json
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.corpus import Corpus
from benchmarks.models.plain import timed
from eventx.messages import no_progress
from eventx.scoring import Tally
from modeling import load_model, train_model
from modeling.encoding.frozen import FrozenEncoder
from modeling.interface import Model
from modeling.registry import parse_settings
from modeling.settings import EncoderSettings

T = TypeVar("T")

RECORD_FILE = "run.json"


class Run(NamedTuple):
    model: Model
    minutes: float
    curve: list[tuple[float, float]]  # the share of training that is done, and F1 on dev


def run(corpus: Corpus, kept: Path, name: str, **settings: object) -> Run:
    folder = kept / "_".join([name, *(f"{key}={value}" for key, value in settings.items())])
    if not (folder / RECORD_FILE).exists():
        curve = []

        def note(stage: object, done: int, total: int, **figures: float) -> None:
            if "dev_f1" in figures:
                curve.append((done / total, figures["dev_f1"]))

        if isinstance(parsed := parse_settings(name, settings), EncoderSettings):  # or only the first run would pay
            FrozenEncoder(parsed).encode_gold(corpus.train + corpus.dev, no_progress)
        model, seconds = timed(
            lambda: train_model(name, corpus.train, corpus.dev, schema=corpus.schema, settings=settings, progress=note)
        )
        model.save(folder)
        (folder / RECORD_FILE).write_text(json.dumps({"minutes": seconds / 60, "curve": curve}))
    return Run(load_model(folder), **json.loads((folder / RECORD_FILE).read_text()))


def f1_of(right: set[T], found: set[T]) -> float:
    return Tally(len(right & found), len(right), len(found)).score().f1
