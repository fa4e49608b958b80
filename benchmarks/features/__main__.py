"""Each feature's time on a small and a large input: python -m benchmarks.features"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.features import offline, online
from benchmarks.features.inputs import TIMES, Input
from benchmarks.figures import Figure, report
from eventx.formats import read_documents, write_documents


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    documents = read_documents(options.corpus)
    size = len(documents) // TIMES
    inputs = Input(documents[:size], scratch / "small"), Input(documents[: size * TIMES], scratch / "large")
    for own in inputs:
        write_documents(own.documents, "jsonl", own.file)
        yield Figure(f"{own.folder.name} input: documents", len(own.documents))
    if options.only != "online":
        yield from offline.measure(inputs)
    if options.only != "offline":
        yield from online.measure(inputs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/fewfc/test.jsonl", help="the large input")
    parser.add_argument("--only", choices=("offline", "online"), help="Python and commands, or the API and pages")
    with TemporaryDirectory() as folder:
        report(measure(parser.parse_args(), Path(folder)))
