"""Documents for tests: the sample project's, small ones made by hand, and the real CEC where it is at hand."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from eventx.document import Document

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "annotate/sample/reports.jsonl"
SHARED = ROOT.parent / "shared"
CEC = SHARED / "data/cec"

needs_cec = pytest.mark.skipif(not CEC.is_dir(), reason="the CEC corpus is not beside the checkout")

QUAKE = {
    "id": "quake",
    "text": "昨日成都地震，3人受伤。",
    "mentions": [
        {"id": "m1", "type": "Location", "start": 2, "end": 4},
        {"id": "m2", "type": "Participant", "start": 7, "end": 9},
    ],
    "events": [
        {
            "id": "e1",
            "type": "emergency",
            "trigger": {"start": 4, "end": 6},
            "arguments": [{"role": "location", "mention": "m1"}],
        },
        {
            "id": "e2",
            "type": "stateChange",
            "trigger": {"start": 9, "end": 11},
            "arguments": [{"role": "subject", "mention": "m2"}],
        },
    ],
    "relations": [{"type": "Causal", "source": "e1", "target": "e2"}],
}


def quake(**changes):
    return Document.model_validate(QUAKE | changes)


def as_jsonl(*documents):
    return "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in documents)


def from_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]


def reference_scores(gold, predicted, tool="score.py"):
    """By a measure that comes with the corpus."""
    command = [sys.executable, "-B", SHARED / "tools" / tool, gold, predicted]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
