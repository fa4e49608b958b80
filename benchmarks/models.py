"""The models' accuracy on CEC test, and their speed beside plain fp32 transformers: python -m benchmarks.models"""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.figures import Figure, report
from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.schema import load_preset
from eventx.scoring import Score, score
from modeling import train_model
from modeling.interface import Model
from modeling.settings import DEFAULT_ENCODER

TARGETS = {"trigger": 65, "mention": 63, "argument": 45, "causal": 25}
FEW_DOCUMENT_TARGETS = {"trigger": 50, "mention": 50}
DRAWS = 5
PLAIN_WINDOW = 510


def measure(corpus: Path) -> Iterator[Figure]:
    train, dev, test = (read_documents(corpus / f"{part}.jsonl") for part in ("train", "dev", "test"))

    def scores_of(model: Model) -> dict[str, Score]:
        return score(test, model.predict(test), load_preset("cec"))

    started = time.perf_counter()
    model = train_model("quick", train, dev)
    yield Figure("quick, 200 documents: seconds to train, nothing cached", time.perf_counter() - started)
    predicting = _seconds(lambda: list(model.predict(test)))
    for name, figures in scores_of(model).items():
        yield Figure(f"quick, 200 documents: {name} F1", figures.f1, TARGETS.get(name))

    draws = [scores_of(train_model("quick", random.Random(seed).sample(train, 10))) for seed in range(DRAWS)]
    for name, target in FEW_DOCUMENT_TARGETS.items():
        values = [scores[name].f1 for scores in draws]
        yield Figure(f"quick, 10 documents, no dev: {name} F1, mean of {DRAWS} draws", mean(values), target)
        yield Figure(f"quick, 10 documents, no dev: {name} F1, worst draw", min(values))

    encode_plainly = _plain_encoder()
    encoding = _seconds(lambda: encode_plainly(train[:50]))
    retraining = _seconds(lambda: train_model("quick", train[:50], dev))
    yield Figure("50 documents: seconds to encode in plain fp32", encoding)
    yield Figure("50 documents: seconds to retrain quick on cached states", retraining)
    yield Figure("50 documents: plain encoding time / retraining time", encoding / retraining, 1)
    yield Figure(
        "test: plain encoding time / prediction time, nothing cached",
        _seconds(lambda: encode_plainly(test)) / predicting,
    )


def _plain_encoder() -> Callable[[Sequence[Document]], None]:
    """One text at a time, which on a CPU is faster than padded batches."""
    tokenizer, network = AutoTokenizer.from_pretrained(DEFAULT_ENCODER), AutoModel.from_pretrained(DEFAULT_ENCODER)

    @torch.inference_mode()
    def encode(documents: Sequence[Document]) -> None:
        for document in documents:
            for start in range(0, len(document.text), PLAIN_WINDOW):
                network(**tokenizer(document.text[start : start + PLAIN_WINDOW], return_tensors="pt"))

    encode([Document(id="warm-up", text="地震" * 100)])
    return encode


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/cec", help="holds train, dev and test.jsonl")
    with TemporaryDirectory() as empty_home:
        os.environ["EVENTX_HOME"] = empty_home
        report(measure(parser.parse_args().corpus))
