"""The models' accuracy, and their cost beside plain transformers: python -m benchmarks.models"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure, report
from benchmarks.models import bigru_matt, cnn_bigru_crf, fb_lattice, hre, joint, quick, tf_ere

PARTS = ("quick", "joint", "small", "bigru-matt", "cnn-bigru-crf", "fb-lattice", "tf-ere", "hre")


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    corpus, models = Corpus.read(options.corpus), options.keep or scratch
    parts = options.only or PARTS
    if "quick" in parts:
        yield from quick.measure(corpus)
    if "joint" in parts or ("small" in parts and not (models / "base").exists()):
        yield from joint.measure_base(corpus, models / "base")
    if "small" in parts:
        yield from joint.measure_small(corpus, options.unlabelled, models / "base", models / "small")
    if "bigru-matt" in parts:
        yield from bigru_matt.measure(corpus, models)
    if "cnn-bigru-crf" in parts:
        yield from cnn_bigru_crf.measure(corpus, models)
    if "fb-lattice" in parts:
        yield from fb_lattice.measure(corpus, models, options.plot)
    if "tf-ere" in parts:
        yield from tf_ere.measure(corpus, Corpus.read(options.corpus.with_name("ccks2021"), "causality"), models)
    if "hre" in parts:
        yield from hre.measure(Corpus.read(options.corpus.with_name("chfinann"), "chfinann"), corpus, models)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus",
        type=Path,
        default="../shared/data/cec",
        help="holds train, dev and test.jsonl; ccks2021 and chfinann are beside it",
    )
    parser.add_argument("--unlabelled", type=Path, default="../shared/data/news", help="text for the small model")
    parser.add_argument("--only", choices=PARTS, action="append", help="measure this part; may be repeated")
    parser.add_argument("--keep", type=Path, help="a folder for the trained models; those already in it are reused")
    parser.add_argument("--plot", type=Path, help="a picture to draw fb-lattice's convergence in")
    torch.set_num_threads(1)
    with TemporaryDirectory() as empty_home:
        os.environ["EVENTX_HOME"] = empty_home
        report(measure(parser.parse_args(), Path(empty_home)))
