"""What the database knows of a worker's life and end."""

import logging
import os

from django.db import close_old_connections
from django.db.models.functions import Now

from annotate.jobs.queueing import release
from annotate.jobs.routing import worker_name
from annotate.models import Job, Worker
from annotate.outages import DATABASE_ERRORS

logger = logging.getLogger(__name__)


def report_alive(name: str, queue: str, *, gpu: str = "", is_standing_by: bool = False) -> None:
    if not Worker.objects.filter(name=name, queue=queue).update(seen_at=Now()):
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        fields = {"queue": queue, "gpu": gpu, "cores": cores, "is_standing_by": is_standing_by}
        Worker.objects.update_or_create(name=name, defaults=fields)


def report_gone(process_id: int, *, blameless: bool) -> None:
    name = worker_name(process_id)
    try:
        close_old_connections()
        release(Job.objects.filter(worker=name), blameless=blameless)
        Worker.objects.filter(name=name).delete()
    except DATABASE_ERRORS as error:
        logger.warning("A stopped worker's job will be taken up once its heartbeat is missed: %s", error)
