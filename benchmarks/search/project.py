"""A large project part way through a team's work, made up from CEC's documents."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate.import_options import ImportOptions
from annotate.models import AuditEntry, Claim, Hold, Project, Stage, User, Work
from annotate.services import gold
from annotate.services.claims import UNTIL_DONE
from annotate.services.command_import import import_now
from annotate.services.projects import create_project
from benchmarks import site
from benchmarks.corpus import SCHEMA, numbered_copies
from benchmarks.figures import Figure
from eventx.document import Document
from eventx.formats import write_documents
from eventx.messages import Message, no_progress

PEOPLE = 20
DAYS = 200
SHARED_EVERY = 25


def build(originals: Sequence[Document], size: int, scratch: Path) -> Iterator[Figure]:
    """People have finished four in five, and two of them each 25th. A quarter of the rest is assigned."""
    lead = User.objects.get()
    project = create_project(name="large", schema=SCHEMA, by=lead)
    Project.objects.update(retraining="off")
    write_documents(_copies(originals, size), "jsonl", scratch / "large.jsonl")
    import_now(name=project.name, paths=[scratch / "large.jsonl"], options=ImportOptions(), progress=no_progress)
    people = [lead, *(User.objects.create_user(f"person{number}") for number in range(1, PEOPLE))]
    with transaction.atomic():
        for number, person in enumerate(people):
            project.memberships.get_or_create(user=person, defaults={"role": "annotator"})
            own = project.works.alias(turn=F("id") % PEOPLE).filter(turn=number)
            own.update(
                annotator=person,
                batch=None,
                active_seconds=90,
                finished_at=timezone.now() - timedelta(number * DAYS / PEOPLE),
            )
        _add_second_readings(project, people)
        _assign(project, people, size // 20)
        finished = asdict(Message("Finished", "完成标注"))
        entries = project.works.filter(annotator__isnull=False).values_list("document", "annotator")
        AuditEntry.objects.bulk_create(
            AuditEntry(project=project, document_id=id, user_id=by, is_routine=True, what=finished)
            for id, by in entries
        )
    began = time.process_time()
    site.run_jobs()
    yield Figure("CPU seconds to index it all", time.process_time() - began)


def _copies(originals: Sequence[Document], size: int) -> Iterator[Document]:
    for number, own in enumerate(numbered_copies(originals, size)):
        meta = {"source": f"paper{number % 10}", "title": f"report {number}"}
        copy = own.model_copy(update={"meta": meta})
        yield copy if number % 5 else copy.unlabelled()


def _add_second_readings(project: Project, people: list[User]) -> None:
    """Each calls the first event something else."""
    ids = list(project.works.alias(turn=F("id") % SHARED_EVERY).filter(turn=0).values_list("id", flat=True))
    for id in ids:
        work = project.works.get(id=id)
        for first in islice((item for item in work.items if item["kind"] == "event"), 1):
            first["type"] = "operation" if first["type"] == "action" else "action"
        second = people[(id + 1 + id // 100 % (PEOPLE - 1)) % PEOPLE]
        fields = {"items": work.items, "layers": work.layers, "revision": 1, "finished_at": timezone.now()}
        Work.objects.create(project=project, document=work.document, annotator=second, **fields)
        work.document.project = project
        gold.settle(work.document)


def _assign(project: Project, people: list[User], count: int) -> None:
    ids = list(project.documents.filter(stage=Stage.UNFINISHED).values_list("id", flat=True)[:count])
    fields = {"project": project, "hold": Hold.ASSIGNED, "ends_at": timezone.now() + UNTIL_DONE}
    Claim.objects.bulk_create(Claim(document_id=id, user=person, **fields) for id, person in zip(ids, cycle(people)))
    project.documents.filter(id__in=project.claims.values("document")).update(free_at=fields["ends_at"])
