"""`hre` on ChFinAnn, with its paper's ablations, and on CEC."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.plain import timed
from benchmarks.models.runs import run
from eventx.assessment import assess
from eventx.document import Document
from eventx.scoring import score
from modeling import load_model

NAME = "hre"
TARGET = 60
ABLATIONS = ("nothing", "memory", "gate", "query", "query-in-characters")
ABLATION_DOCUMENTS = 500
ABLATION_EPOCHS = 10


def measure(chfinann: Corpus, cec: Corpus, kept: Path) -> Iterator[Figure]:
    trained = run(chfinann, kept / "chfinann", NAME)
    yield Figure(f"{NAME}: CPU minutes to train, on cached states", trained.minutes)
    with TemporaryDirectory() as empty, patch.dict(os.environ, EVENTX_HOME=empty):
        model = load_model(kept / "chfinann" / NAME)
        model.annotate(["加载"])
        rates = []
        for when in ("from raw text", "with the encoder's states cached"):
            predicted, seconds = timed(lambda: list(model.predict(chfinann.test)))
            rates.append(len(predicted) / seconds)
            yield Figure(f"{NAME}: documents a CPU second, {when}", rates[-1])
    encoding = len(chfinann.train + chfinann.dev) * (1 / rates[0] - 1 / rates[1]) / 60
    yield Figure(f"{NAME}: CPU minutes to train, with encoding at that rate", trained.minutes + encoding, at_most=60)
    yield from _figures(NAME, chfinann, predicted, TARGET)
    [records] = assess(chfinann.test, predicted, chfinann.schema, ["arguments"]).breakdowns
    yield from (Figure(f"{NAME}: record F1 of {label}", own.f1) for label, own in sorted(records.labels.items()))
    subset = replace(chfinann, train=chfinann.train[:ABLATION_DOCUMENTS])
    for part in ABLATIONS:
        ablated = run(subset, kept / f"chfinann{ABLATION_DOCUMENTS}", NAME, epochs=ABLATION_EPOCHS, without=part)
        name = f"{NAME} on {ABLATION_DOCUMENTS}, without {part}"
        yield Figure(f"{name}: CPU minutes to train", ablated.minutes)
        yield from _figures(name, chfinann, list(ablated.model.predict(chfinann.test)))
    on_news = run(cec, kept / "cec", NAME)
    scores = cec.f1(list(on_news.model.predict(cec.test)))
    yield Figure(f"{NAME} on CEC: CPU minutes to train", on_news.minutes)
    yield from (Figure(f"{NAME} on CEC: {own} F1", scores[own]) for own in ("trigger", "argument", "record"))


def _figures(name: str, corpus: Corpus, predicted: Sequence[Document], target: float | None = None) -> Iterator[Figure]:
    yield Figure(f"{name}: record F1", score(corpus.test, predicted, corpus.schema)["record"].f1, target)
    for words, has_several in (("one record", False), ("several", True)):
        gold = [document for document in corpus.test if (len(document.events or []) > 1) == has_several]
        yield Figure(f"{name}: the same, with {words}", score(gold, predicted, corpus.schema)["record"].f1)
