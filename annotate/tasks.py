"""The one Celery task."""

from celery import shared_task

from annotate.jobs.queueing import TASK_NAME
from annotate.jobs.running import run_job

shared_task(name=TASK_NAME)(run_job)
