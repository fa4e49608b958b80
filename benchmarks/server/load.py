"""A team on 100,000 documents, while `joint` trains in another project."""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import site
from benchmarks.corpus import SCHEMA, numbered_copies
from benchmarks.figures import Figure
from benchmarks.peers.processes import free_port, running
from benchmarks.server.annotators import Annotator, Shift, work_together
from benchmarks.server.caller import Caller
from eventx.formats import read_documents
from eventx.items import as_fields, flatten

TEAM, LARGER_TEAMS, SMALLER_TEAMS = 50, range(75, 401, 25), range(40, 0, -10)
GOLD_EVERY = 10
SECONDS, SECONDS_FOR_OTHERS = 60, 12
HOLDS_WITHIN_MS = 200


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    originals = read_documents(options.corpus / "train.jsonl")
    servers = {"DATABASE_URL": options.postgres, "CELERY_BROKER_URL": options.redis} if options.postgres else {}
    with site.empty_home(**servers):
        from annotate.models import Job, Revision, User  # the tables need a home first
        from annotate.services.accounts import create_token

        copies = numbered_copies(originals, options.documents)
        pool = [own if number % GOLD_EVERY == 0 else own.unlabelled() for number, own in enumerate(copies)]
        large, learning = site.add_project("large", SCHEMA, pool), site.add_project("learning", SCHEMA, originals)
        del pool
        token, labels = create_token(user=User.objects.get(), name="lead"), [as_fields(flatten(d)) for d in originals]
        with _serving(is_embedded=not servers) as address:
            people: list[Annotator] = []

            def team_of(size: int, seconds: float) -> Shift:
                for own in site.add_annotators(large, max(0, size - len(people))):
                    people.append(Annotator(Caller(address, own, large), labels, len(people)))
                return work_together(people[:size], seconds)

            def lost(shift: Shift) -> int:
                return len(shift.acknowledged.difference(Revision.objects.values_list("request_id", flat=True)))

            def holds(shift: Shift) -> bool:
                return not shift.errors and not lost(shift) and shift.p95_ms <= HOLDS_WITHIN_MS

            time.sleep(15)  # until the workers have started
            alone = team_of(1, SECONDS)
            yield Figure("one annotator alone: p95 of a save, ms", alone.p95_ms)
            job = Caller(address, token, learning)("trainings", {"model": "joint", "settings": {"epochs": 100}})["id"]
            training = Job.objects.filter(id=job, state=Job.State.RUNNING, stage__en="Training")
            while not training.exists():
                time.sleep(1)
            team = team_of(TEAM, SECONDS)
            yield Figure(f"{TEAM} annotators: saves", len(team.seconds))
            yield Figure(f"{TEAM} annotators: errors", len(team.errors), at_most=0)
            yield Figure(f"{TEAM} annotators: saves lost", lost(team), at_most=0)
            yield Figure(f"{TEAM} annotators: p95 of a save, ms", team.p95_ms)
            yield Figure(f"{TEAM} annotators: p95 / that of one alone", team.p95_ms / alone.p95_ms, at_most=3)
            held = TEAM if holds(team) else 0
            for size in LARGER_TEAMS if held else SMALLER_TEAMS:
                shift = team_of(size, SECONDS_FOR_OTHERS)
                yield Figure(f"{size} annotators: p95 of a save, ms", shift.p95_ms)
                held = size if holds(shift) else held
                if holds(shift) == (size < TEAM):
                    break
            yield Figure(f"annotators held, with no error and a p95 within {HOLDS_WITHIN_MS} ms", held)
            yield Figure("steps that the model trained meanwhile", training.get().done, at_least=1)


@contextmanager
def _serving(*, is_embedded: bool) -> Iterator[str]:
    if is_embedded:
        with site.serving(with_workers=True) as serving:
            yield serving.address
        return
    place, environment = f"127.0.0.1:{free_port()}", os.environ | {"EVENTX_PLAIN_HTTP": "1"}
    gunicorn = [sys.executable, "-m", "gunicorn", "-c", "python:eventx_site.gunicorn", "--bind", place]
    with running(gunicorn, environment, f"http://{place}/readyz"), running([*site.EVENTX, "worker"], environment):
        yield f"http://{place}"
