"""What the queue saves, what the check of gold finds, and how soon retraining tells: python -m benchmarks.learning"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.corpus import SCHEMA, Corpus
from benchmarks.figures import Figure, report
from benchmarks.learning import mistakes, retraining, savings
from benchmarks.learning.plot import plot
from benchmarks.learning.pools import read_pool
from eventx.formats.reading import read_documents
from modeling.selection import Strategy

PARTS = ("queue", "mistakes", "retraining")
COMPARED = (Strategy.RANDOM, Strategy.GAIN)
UNLABELLED_DOCUMENTS = 40


def measure_queue(data: Path, kept: Path, picture: Path | None) -> Iterator[Figure]:
    kept.mkdir(parents=True, exist_ok=True)
    pools = {
        "CEC": savings.run_all("cec", read_pool(data / "cec"), (*COMPARED, Strategy.LEAST_CONFIDENT), kept),
        "CEC with reprints": savings.run_all("reprints", read_pool(data / "cec", with_reprints=True), COMPARED, kept),
        "FewFC": savings.run_all("fewfc", read_pool(data / "fewfc"), COMPARED, kept),
    }
    if picture:
        plot(pools, picture)
    for name, runs in pools.items():
        yield from savings.figures(name, runs, has_targets=name == "CEC")


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    parts, corpus = options.only or PARTS, Corpus.read(options.data / "cec")
    if "queue" in parts:
        yield from measure_queue(options.data, options.keep or scratch, options.plot)
    if "mistakes" in parts:
        yield from mistakes.measure(corpus.train, SCHEMA, seed=0)
    if "retraining" in parts:
        news = read_documents(options.data / "news")[:UNLABELLED_DOCUMENTS]
        yield from retraining.measure(corpus, news, options.baseline)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default="../shared/data", help="holds the folders cec, fewfc and news")
    parser.add_argument("--only", choices=PARTS, action="append", help="measure this part; may be repeated")
    parser.add_argument("--keep", type=Path, help="a folder for the simulated runs; those already in it are reused")
    parser.add_argument("--plot", type=Path, help="a picture to draw the runs in")
    parser.add_argument("--baseline", metavar="COMMAND", help="trains the feature CRF, and prints its seconds")
    torch.set_num_threads(1)
    with TemporaryDirectory() as empty_home:
        os.environ.setdefault("EVENTX_HOME", empty_home)
        report(measure(parser.parse_args(), Path(empty_home)))
