"""The editor's speed, beside Label Studio's in the same Chromium: python -m benchmarks.editor"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import site
from benchmarks.corpus import SCHEMA, causal_and_temporal
from benchmarks.editor.documents import long_document, typical_documents
from benchmarks.editor.own import OwnEditor
from benchmarks.editor.peer import LabelStudio
from benchmarks.editor.timing import RUNS
from benchmarks.figures import Figure, report
from benchmarks.peers.label_studio import running_label_studio
from eventx.formats.reading import read_documents
from eventx.items import flatten

TWO_FRAMES_MS = 33.3
TIMES_AS_FAST = 10


def measure(corpus: Path, peer_command: Path | None) -> Iterator[Figure]:
    documents = [causal_and_temporal(document) for document in read_documents(corpus)]
    typical = typical_documents(documents, RUNS + 3)
    cases = {"typical": typical[0], "long": long_document(documents)}
    for name, document in cases.items():
        links = sum(item.is_link for item in flatten(document))
        yield Figure(f"{name} document: characters", len(document.text))
        yield Figure(f"{name} document: spans", len(flatten(document)) - links)
        yield Figure(f"{name} document: links", links)
    with site.empty_home() as home:
        shown = site.add_project("shown", SCHEMA, list(cases.values()))
        queue = site.add_project("queue", SCHEMA, [document.unlabelled() for document in typical])
        site.add_suggestions(queue, typical)
        with site.serving() as (address, _), site.chromium() as browser:
            own = OwnEditor(site.new_page(browser), address)
            ours = {
                f"open the {name} document": median(own.opening(shown, document)) for name, document in cases.items()
            }
            ours["finish to next"] = median(own.finishing(queue))
            for name, document in cases.items():
                for edit, times in own.editing(shown, document).items():
                    yield Figure(f"ms to paint an edit, {name} document: {edit}", median(times), at_most=TWO_FRAMES_MS)
            for name, milliseconds in ours.items():
                yield Figure(f"ms to {name}", milliseconds)
            if peer_command:
                with running_label_studio(peer_command, home / "peer") as (peer_address, token, _):
                    peer = LabelStudio(site.new_page(browser), peer_address, token)
                    theirs = [*(peer.opening(document) for document in cases.values()), peer.finishing(typical)]
                for (name, milliseconds), times in zip(ours.items(), theirs, strict=True):
                    yield Figure(f"Label Studio: ms to {name}", median(times))
                    yield Figure(f"Label Studio's time / ours to {name}", median(times) / milliseconds, TIMES_AS_FAST)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/cec/test.jsonl", help="gold in CEC's schema")
    parser.add_argument("--label-studio", type=Path, help="its command, in an environment of its own")
    options = parser.parse_args()
    report(measure(options.corpus, options.label_studio))
