"""Pre-annotating everything with one worker, and with two. Each has one thread, as if on a machine of its own."""

import argparse
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks import site
from benchmarks.corpus import SCHEMA, numbered_copies
from benchmarks.figures import Figure
from benchmarks.peers.processes import running
from eventx.formats import read_documents
from modeling import train_model

DOCUMENTS = 300


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    originals, seconds = read_documents(options.corpus / "dev.jsonl"), []
    with site.empty_home(EVENTX_CACHE_GB="0", OMP_NUM_THREADS="1"), ExitStack() as workers:
        from annotate.models import Job, Project, Worker  # the tables need a home first
        from annotate.services.training import start_preannotating

        train_model("quick", originals[:10], schema=SCHEMA).save(scratch / "model")
        pool = [own.unlabelled() for own in numbered_copies(originals, DOCUMENTS)]
        projects = [site.add_project(name, SCHEMA, pool) for name in ("one", "two")]
        for count, id in enumerate(projects, 1):
            site.make_live(id, scratch / "model")
            workers.enter_context(running([*site.EVENTX, "worker", "--queue", "training"], os.environ))
            while Worker.alive().count() < count:
                time.sleep(0.1)
            began, parts = time.perf_counter(), Job.objects.filter(project=id, kind=Job.Kind.PREANNOTATE)
            start_preannotating(project=Project.objects.get(id=id))
            while parts.exclude(state=Job.State.DONE).exists():
                time.sleep(0.2)
            seconds.append(time.perf_counter() - began)
            yield Figure(f"pre-annotating {DOCUMENTS} with {count} worker(s): seconds", seconds[-1])
        yield Figure("workers that took part", parts.values("worker").distinct().count(), at_least=2)
        yield Figure("one worker's time / two workers'", seconds[0] / seconds[1])
