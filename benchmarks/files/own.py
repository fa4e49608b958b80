"""Import and export on a site of our own, through its API."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil

from benchmarks import site
from benchmarks.client import Client
from benchmarks.corpus import SCHEMA, numbered_copies
from eventx.document import Document
from eventx.formats import write_documents

SAVE_EVERY_SECONDS = 0.5


@dataclass(frozen=True)
class Run:
    import_seconds: float
    export_seconds: float
    peak_mb: float  # of the site and its three workers together
    save_seconds: list[float]


def write_corpus(originals: Sequence[Document], size: int, file: Path) -> Path:
    write_documents(numbered_copies(originals, size), "jsonl", file)
    return file


@contextmanager
def running_site() -> Iterator[site.Serving]:
    with site.empty_home():
        site.add_project("in use", SCHEMA, [Document(id="open", text="成都发生地震")])
        with site.serving(with_workers=True) as serving:
            yield serving


def run(serving: site.Serving, file: Path, size: int, *, while_saving: bool) -> Run:
    client, saves, is_over = Client(serving.address), list[float](), threading.Event()
    project = client.new_project(file.stem)
    annotator = threading.Thread(target=_keep_saving, args=(serving.address, saves, is_over), daemon=True)
    if while_saving:
        annotator.start()
    began = time.perf_counter()
    client.import_file(project, file)
    imported = time.perf_counter()
    if client.export_lines(project) != size:
        raise SystemExit("The export lacks documents.")
    exported = time.perf_counter()
    if while_saving and not annotator.is_alive():
        raise SystemExit("A save failed.")
    is_over.set()
    return Run(imported - began, exported - imported, _peak_mb(serving.process_id), saves)


def _keep_saving(address: str, seconds: list[float], is_over: threading.Event) -> None:
    client = Client(address)
    for revision in count():
        item = {"id": "m", "kind": "mention", "type": "Location", "start": 0, "end": 1 + revision % 2}
        began = time.perf_counter()
        client.post("projects/1/documents/1/revisions", json={"based_on": revision, "change": {"put": [item]}})
        seconds.append(time.perf_counter() - began)
        if is_over.wait(SAVE_EVERY_SECONDS):
            return


def _peak_mb(process_id: int) -> float:
    """As the peer's benchmark reads it, on Linux."""
    ids = [process_id, *(child.pid for child in psutil.Process(process_id).children())]
    lines = (line.split() for id in ids for line in Path(f"/proc/{id}/status").read_text().splitlines())
    return sum(int(line[1]) for line in lines if line[0] == "VmHWM:") / 1024
