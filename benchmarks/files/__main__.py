"""Import and export, beside Label Studio: python -m benchmarks.files"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, report
from benchmarks.files import own
from benchmarks.peers.label_studio import running_label_studio
from benchmarks.peers.processes import time_peer
from eventx.formats import read_documents

USUAL = 5_000
TARGET_RATIO = 5
# For "in proportion" and "flat", with room for a shared machine's noise.
MOST_TIME_FOR_EACH = 1.5
MOST_MEMORY = 1.25


def time_label_studio(options: argparse.Namespace, scratch: Path) -> dict[str, dict[str, float]]:
    with running_label_studio(options.label_studio, scratch / "peer") as peer:
        python = options.label_studio.with_name("python")
        return time_peer(peer, options.peer_bench, python, "--runs", "1", "--corpus", options.corpus)


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    originals = read_documents(options.corpus)
    peer = time_label_studio(options, scratch) if options.label_studio else None
    with own.running_site() as serving:
        # The workers start while this runs, as the peer's server has before it is timed.
        own.run(serving, own.write_corpus(originals, 1, scratch / "first.jsonl"), 1, while_saving=False)
        usual = own.run(serving, own.write_corpus(originals, USUAL, scratch / "usual.jsonl"), USUAL, while_saving=False)
        for name, seconds in (("import", usual.import_seconds), ("export", usual.export_seconds)):
            yield Figure(f"{name} of {USUAL:,}: seconds", seconds)
            if peer:
                yield Figure(f"{name}: Label Studio's seconds", peer[name]["seconds"])
                yield Figure(f"{name}: theirs / ours", peer[name]["seconds"] / seconds, at_least=TARGET_RATIO)
        yield Figure("peak MB of all processes", usual.peak_mb, at_most=peer["export"]["peak_mb"] / 3 if peer else None)
        if not (size := options.large):
            return
        large = own.run(serving, own.write_corpus(originals, size, scratch / "large.jsonl"), size, while_saving=True)
    for name, seconds, before in (
        ("import", large.import_seconds, usual.import_seconds),
        ("export", large.export_seconds, usual.export_seconds),
    ):
        yield Figure(f"{name} of {size:,}: seconds", seconds)
        yield Figure(
            f"{name}: time for each document / that at {USUAL:,}",
            seconds / size / (before / USUAL),
            at_most=MOST_TIME_FOR_EACH,
        )
    yield Figure(f"peak MB at {size:,}", large.peak_mb, at_most=MOST_MEMORY * usual.peak_mb)
    yield Figure("saves meanwhile, none of which failed", len(large.save_seconds))
    yield Figure("milliseconds for a save meanwhile, median", 1000 * median(large.save_seconds))
    yield Figure("the same, worst", 1000 * max(large.save_seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/cec/train.jsonl")
    parser.add_argument("--label-studio", type=Path, help="its command, in an environment of its own")
    parser.add_argument(
        "--peer-bench", type=Path, default="../shared/tools/peer_bench.py", help="the script that times it"
    )
    parser.add_argument("--large", type=int, default=100_000, help="the size of the second run; 0 leaves it out")
    with TemporaryDirectory() as folder:
        report(measure(parser.parse_args(), Path(folder)))
