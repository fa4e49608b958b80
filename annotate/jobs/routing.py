"""Which workers a job is for. A long training waits for a worker with a GPU while one is up."""

import os
import socket

from django.db.models import QuerySet

from annotate.models import Job, Worker

GPU_QUEUE = "training.gpu"
LONG_TRAINING = {"kind": Job.Kind.TRAIN, "queue": Job.Queue.TRAINING}


def worker_name(process_id: int | None = None) -> str:
    return f"{socket.gethostname()}:{process_id or os.getpid()}"


def broker_queue(job: Job) -> str:
    return GPU_QUEUE if _is_long_training(job) and _gpu_trainers() else job.queue


def is_for_this_worker(job: Job) -> bool:
    return not (_is_long_training(job) and _leaves_training_to_others())


def for_this_worker(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.exclude(**LONG_TRAINING) if _leaves_training_to_others() else jobs


def _is_long_training(job: Job) -> bool:
    return all(getattr(job, field) == value for field, value in LONG_TRAINING.items())


def _leaves_training_to_others() -> bool:
    trainers = _gpu_trainers()
    return bool(trainers) and worker_name() not in trainers


def _gpu_trainers() -> set[str]:
    return set(Worker.alive().filter(queue=Job.Queue.TRAINING).exclude(gpu="").values_list("name", flat=True))
