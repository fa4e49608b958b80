"""Keeping search and the dashboard up with the work."""

from django.db import transaction
from django.db.models import QuerySet

from annotate import selectors
from annotate.jobs.queueing import ACTIVE, enqueue, enqueue_for_next_round, send
from annotate.models import Document, Job, Project
from annotate.prepared import Prepared, Slot


def start_indexing(*, project: Project) -> None:
    enqueue(project, Job.Kind.INDEX, Job.Queue.FILES, {}, merge=True)


@transaction.atomic(savepoint=False)
def index_soon(*, project: Project) -> None:
    """Edits come in a stream, and a job for each would cost more than the edits do."""
    if not _held_waiting_job(project):
        enqueue_for_next_round(project, Job.Kind.INDEX, Job.Queue.FILES)


def index_again(*, document: Document) -> None:
    Document.objects.filter(id=document.id).update(is_indexed=False)
    index_soon(project=document.project)


def catch_up(*, project: Project) -> bool:
    """Whether the index is behind. Someone is looking, so it is not to wait for the next round."""
    if is_behind := selectors.published(project).filter(is_indexed=False).exists():
        job = project.jobs.filter(kind=Job.Kind.INDEX, state__in=ACTIVE).order_by("id").first()
        if not job:  # the last one failed
            start_indexing(project=project)
        elif job.state == Job.State.QUEUED:
            send(job)
    return is_behind


@Prepared
def _held_waiting_job(project: Slot) -> "QuerySet[Job, int]":
    """It cannot start before the caller's own writes are there to be read."""
    waiting = Job.objects.filter(project=project, kind=Job.Kind.INDEX, state=Job.State.QUEUED)
    return waiting.select_for_update(no_key=True).values_list("id", flat=True)[:1]
