"""Creating jobs, sending them to workers, and taking up those whose worker died."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotate.jobs.routing import broker_queue, for_this_worker
from annotate.models import Job, Project, User, Worker

logger = logging.getLogger(__name__)

TASK_NAME = "eventx.run_job"
HEARTBEAT_SECONDS = settings.SILENCE_MEANS_DEATH.total_seconds() / 12
RESEND_AFTER = settings.SILENCE_MEANS_DEATH / 2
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
    logger.info("Queued job %s (%s)", job.id, kind)
    transaction.on_commit(partial(send, job))
    return job


def enqueue_for_next_round(project: Project, kind: str, queue: str) -> None:
    """No message is sent until a worker next calls `revive`."""
    Job.objects.create(project=project, kind=kind, queue=queue, heartbeat_at=Now() - RESEND_AFTER)


def send(job: Job) -> None:
    try:
        current_app.send_task(TASK_NAME, [job.id], queue=broker_queue(job), retry=False)
    except Exception as error:  # whatever is wrong with the broker, the job is stored and `revive` sends it again
        logger.warning("Job %s could not be sent to a worker yet: %s", job.id, error)


def cancel(job: Job) -> None:
    """A running job stops at its next write, which finds that it is no longer running."""
    parts = Job.objects.filter(Q(id=job.id) | Q(first_part=job), state__in=ACTIVE)
    parts.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def is_kept_waiting(queue: str, patience: timedelta = IDLE_WORKER_TAKES) -> bool:
    """Whether a job of the foreground waits, which no idle worker has taken."""
    waiting = for_this_worker(Job.objects.filter(queue=queue, state=Job.State.QUEUED, is_background=False))
    its_like = Job.objects.filter(project=OuterRef("project"), kind=OuterRef("kind"), queue=queue, is_background=False)
    could_start = waiting.exclude(Exists(its_like.filter(state=Job.State.RUNNING)))
    return could_start.filter(created_at__lte=timezone.now() - patience).exists()


def release(jobs: QuerySet[Job], *, blameless: bool, **fields: object) -> None:
    """Queue again the jobs of a worker that is gone. `blameless` says that it was stopped on purpose."""
    running, deaths = jobs.filter(state=Job.State.RUNNING), F("deaths") + (0 if blameless else 1)
    running.update(state=Job.State.QUEUED, heartbeat_at=Now() - RESEND_AFTER, deaths=deaths, **fields)


def release_silent() -> None:
    """A job whose row its lost worker still holds is left until the database has ended that transaction."""
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=Now() - settings.SILENCE_MEANS_DEATH)
    if silent.exists():
        with transaction.atomic():
            free = silent.select_for_update(skip_locked=True, no_key=True).values_list("id", flat=True)
            release(Job.objects.filter(id__in=list(free)), blameless=False)


def revive() -> None:
    """Every worker calls this now and then. A message that arrives twice is harmless, so it errs that way."""
    release_silent()
    waiting, overdue = Job.objects.filter(state=Job.State.QUEUED), Q(heartbeat_at__lte=Now() - RESEND_AFTER)
    jobs = list(waiting.filter(overdue, is_background=False).order_by("id"))
    background = waiting.filter(is_background=True).order_by("id")
    # These may wait for hours, so one is sent for each worker that could take it.
    if not background.exclude(overdue).exists():
        jobs += background[: max(Worker.alive().filter(queue=Job.Queue.TRAINING).count(), 1)]
    for job in jobs:
        if waiting.filter(overdue, id=job.id).update(heartbeat_at=Now()):
            send(job)
