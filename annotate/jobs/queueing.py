"""Creating jobs, sending them to workers, and taking up those whose worker died."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate.models import Job, Project, User

logger = logging.getLogger(__name__)

TASK_NAME = "eventx.run_job"
SILENCE_MEANS_DEATH = timedelta(seconds=60)
RESEND_AFTER = timedelta(seconds=30)
IDLE_WORKER_TAKES = timedelta(seconds=2)
ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)


def enqueue(
    project: Project,
    kind: str,
    queue: str,
    parameters: dict[str, Any],
    by: User | None = None,
    *,
    merge: bool = False,
    **fields: Any,
) -> Job:
    """With `merge`, a burst of requests shares the job that is already waiting."""
    unstarted = project.jobs.filter(kind=kind, state=Job.State.QUEUED, started_at=None)
    waiting = merge and unstarted.filter(parameters=parameters).first()
    # The update holds its row, so it cannot start before the caller's own writes are there to be read.
    if waiting and unstarted.filter(id=waiting.id).update(created_by=by or waiting.created_by_id):
        return waiting
    job = project.jobs.create(kind=kind, queue=queue, parameters=parameters, created_by=by, **fields)
    transaction.on_commit(partial(send, job))
    return job


def send(job: Job) -> None:
    try:
        current_app.send_task(TASK_NAME, [job.id], queue=job.queue, retry=False)
    except Exception:  # whatever is wrong with the broker, the job is stored and `revive` sends it again
        logger.exception("Job %s could not be sent to a worker yet", job.id)


def cancel(job: Job) -> None:
    """A running job stops at its next write, which finds that it is no longer running."""
    parts = Job.objects.filter(Q(id=job.id) | Q(first_part=job), state__in=ACTIVE)
    parts.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def is_kept_waiting(queue: str, patience: timedelta = IDLE_WORKER_TAKES) -> bool:
    """Whether a job of the foreground waits, which no idle worker has taken."""
    waiting = Job.objects.filter(queue=queue, state=Job.State.QUEUED, is_background=False)
    its_like = Job.objects.filter(project=OuterRef("project"), kind=OuterRef("kind"), queue=queue, is_background=False)
    could_start = waiting.exclude(Exists(its_like.filter(state=Job.State.RUNNING)))
    return could_start.filter(created_at__lte=timezone.now() - patience).exists()


def release(jobs: QuerySet[Job], *, blameless: bool) -> None:
    """Queue again the jobs of a worker that is gone. `blameless` says that it was stopped on purpose."""
    running = jobs.filter(state=Job.State.RUNNING)
    overdue = timezone.now() - RESEND_AFTER
    running.update(state=Job.State.QUEUED, heartbeat_at=overdue, deaths=F("deaths") + (0 if blameless else 1))


def release_silent() -> None:
    release(Job.objects.filter(heartbeat_at__lt=timezone.now() - SILENCE_MEANS_DEATH), blameless=False)


def revive() -> None:
    """Every worker calls this now and then. A message that arrives twice is harmless, so it errs that way."""
    release_silent()
    now = timezone.now()
    waiting, overdue = (
        Job.objects.filter(state=Job.State.QUEUED).order_by("id"),
        Q(heartbeat_at__lte=now - RESEND_AFTER),
    )
    jobs, background = list(waiting.filter(overdue, is_background=False)), waiting.filter(is_background=True)
    # These may wait for hours, so only one is sent at a time.
    for job in jobs if background.exclude(overdue).exists() else [*jobs, *background[:1]]:
        if Job.objects.filter(id=job.id, heartbeat_at=job.heartbeat_at).update(heartbeat_at=now):
            send(job)
