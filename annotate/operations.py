"""The state of the site as a whole: its services, queues and workers."""

import logging
from collections.abc import Callable
from contextlib import suppress

from celery import current_app
from django.core.files.storage import default_storage
from django.utils import timezone
from pydantic import BaseModel, Field

from annotate.jobs.queueing import ACTIVE
from annotate.models import Job, Worker

logger = logging.getLogger(__name__)


class Services(BaseModel):
    """Whether each answers."""

    database: bool
    broker: bool
    storage: bool


class QueueState(BaseModel):
    name: str
    workers: int
    waiting: int
    running: int
    longest_wait_seconds: int


class WorkerJob(BaseModel):
    id: int
    kind: str
    project: str
    project_id: int


class WorkerState(BaseModel):
    name: str
    queue: str
    gpu: str = Field(description="Blank if it has none.")
    cores: int
    is_standing_by: bool
    job: WorkerJob | None


class Operations(BaseModel):
    services: Services
    queues: list[QueueState]
    workers: list[WorkerState]


def check_services() -> Services:
    return Services(
        database=_answers("database", Worker.objects.exists),
        broker=_answers("broker", _reach_broker),
        storage=_answers("storage", _reach_storage),
    )


def queues() -> list[QueueState]:
    jobs = list(Job.objects.filter(state__in=ACTIVE).values_list("queue", "state", "created_at"))
    attended, now, states = list(Worker.alive().values_list("queue", flat=True)), timezone.now(), []
    for name in Job.Queue.values:
        waits = [(now - at).total_seconds() for queue, state, at in jobs if (queue, state) == (name, Job.State.QUEUED)]
        states.append(
            QueueState(
                name=name,
                workers=attended.count(name),
                waiting=len(waits),
                running=sum(own[0] == name for own in jobs) - len(waits),
                longest_wait_seconds=round(max(waits, default=0)),
            )
        )
    return states


def workers() -> list[WorkerState]:
    running = Job.objects.filter(state=Job.State.RUNNING).values_list(
        "worker", "id", "kind", "project__name", "project"
    )
    jobs = {
        worker: WorkerJob(id=id, kind=kind, project=project, project_id=project_id)
        for worker, id, kind, project, project_id in running
    }
    return [WorkerState(**own, job=jobs.get(own["name"])) for own in Worker.alive().order_by("queue", "name").values()]


def _reach_broker() -> None:
    with current_app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)


def _reach_storage() -> None:
    with suppress(FileNotFoundError):  # a missing bucket is another error
        default_storage.listdir("probe")


def _answers(service: str, ask: Callable[[], object]) -> bool:
    try:
        ask()
    except Exception as error:  # each client library has errors of its own
        logger.warning("The %s does not answer: %s", service, error)
        return False
    return True
