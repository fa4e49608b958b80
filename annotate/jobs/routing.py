"""Which workers a job is for. A long training waits for a worker with a GPU while one is up."""

import os
import socket

from django.db.models import Q, QuerySet

from annotate.models import Job, Worker

GPU_QUEUE = "training.gpu"
LONG_TRAINING = Q(kind=Job.Kind.TRAIN, queue=Job.Queue.TRAINING)


def worker_name(process_id: int | None = None) -> str:
    return f"{socket.gethostname()}:{process_id or os.getpid()}"


def broker_queue(job: Job) -> str:
    is_long_training = (job.kind, job.queue) == (Job.Kind.TRAIN, Job.Queue.TRAINING)
    return GPU_QUEUE if is_long_training and _gpu_trainers() else job.queue


def for_this_worker(jobs: QuerySet[Job]) -> QuerySet[Job]:
    trainers = _gpu_trainers()
    return jobs.exclude(LONG_TRAINING) if trainers and worker_name() not in trainers else jobs


def _gpu_trainers() -> set[str]:
    return set(Worker.alive().filter(queue=Job.Queue.TRAINING).exclude(gpu="").values_list("name", flat=True))
