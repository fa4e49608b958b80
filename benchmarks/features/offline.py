"""Python and the command line."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.features.inputs import Input, growth
from benchmarks.figures import Figure
from benchmarks.site import EVENTX
from eventx.formats import read_documents, write_documents
from eventx.formats.writing import FORMATS
from eventx.schema_inference import infer_schema
from eventx.scoring import score
from modeling import load_model

COMMANDS = (
    "--help",
    "convert gold.jsonl --to brat -o converted.zip",
    "evaluate gold.jsonl gold.jsonl",
    "import news gold.jsonl",
    "export news --to jsonl -o exported.jsonl",
    "backup -o site.zip",
    "restore site.zip --replace",
    "train gold.jsonl --model quick -o model",
    "predict model gold.jsonl -o predicted.jsonl",
)


def measure(inputs: tuple[Input, Input]) -> Iterator[Figure]:
    def path(own: Input, name: str) -> Path:
        return own.folder / f"as-{name}{FORMATS[name].suffix or '.zip'}"

    def write(name: str, own: Input) -> None:
        write_documents(own.documents, name, path(own, name))

    def read(name: str, own: Input) -> None:
        read_documents(path(own, name))

    steps: dict[str, Callable[[str, Input], None]] = {"write": write, "read": read}
    for name in FORMATS:
        for verb, step in steps.items():
            step(name, inputs[0])  # loads its libraries
            yield growth(f"Python: {verb} {name}", inputs, partial(step, name))
    yield growth("Python: score", inputs, lambda own: score(own.documents, own.documents, infer_schema(own.documents)))
    for command in COMMANDS:
        yield growth(f"command: {command.split()[0]}", inputs, partial(_run, command))
    os.environ["EVENTX_HOME"] = str(inputs[1].folder / "home")
    model = load_model(inputs[1].folder / "model")
    yield growth(
        "Python: annotate, from cached states", inputs, lambda own: model.annotate(d.text for d in own.documents)
    )


def _run(command: str, own: Input) -> None:
    environment = os.environ | {"EVENTX_HOME": str(own.folder / "home")}
    subprocess.run([*EVENTX, *command.split()], cwd=own.folder, env=environment, check=True, capture_output=True)
