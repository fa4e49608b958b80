"""The server beside its peers, and under a team's load: python -m benchmarks.server"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import report
from benchmarks.server import costs, load, sharing

PARTS = ("costs", "load", "sharing")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/cec", help="holds train and dev.jsonl")
    parser.add_argument("--only", choices=PARTS)
    for peer in ("--label-studio", "--doccano"):
        parser.add_argument(peer, type=Path, help="its command, in an environment of its own")
    parser.add_argument("--peer-bench", type=Path, default="../shared/tools/peer_bench.py", help="times the peers")
    parser.add_argument("--documents", type=int, default=100_000, help="under load")
    parser.add_argument("--postgres", metavar="URL", help="an empty database, to put the load on gunicorn")
    parser.add_argument("--redis", metavar="URL", help="with --postgres")
    options = parser.parse_args()
    if not options.only:  # a process can have only one site's settings
        command = [sys.executable, "-m", "benchmarks.server", *sys.argv[1:], "--only"]
        sys.exit(max([subprocess.run([*command, part]).returncode for part in PARTS]))
    with TemporaryDirectory() as folder:
        figures = {
            "costs": costs.measure(options, Path(folder)),
            "load": load.measure(options),
            "sharing": sharing.measure(options, Path(folder)),
        }
        report(figures[options.only])
