"""One worker: it runs the jobs of one queue, one at a time."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from pkgutil import resolve_name

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections

from annotate import tasks  # noqa: F401 (registers the task)
from annotate.jobs.purging import purge_deleted
from annotate.jobs.queueing import HEARTBEAT_SECONDS, revive
from annotate.jobs.routing import GPU_QUEUE, worker_name
from annotate.models import Job, Worker
from annotate.outages import DATABASE_ERRORS
from annotate.services.gold import settle_lapsed
from eventx_site.celery import app, discard_delivered_messages
from eventx_site.workers.presence import report_alive, report_gone
from eventx_site.workers.priority import lower_priority

logger = logging.getLogger(__name__)

TIDY_SECONDS = 120


def run_worker(queue: str) -> None:
    lower_priority(queue)
    _in_a_thread(_stop_when_input_closes)
    # Idle torch threads spin by default, which takes the cores from the site and from each other.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    gpu = "" if queue == Job.Queue.FILES else resolve_name("modeling.encoding.precision:describe_gpu")()

    def keep_up() -> None:
        report_alive(worker_name(), queue, gpu=gpu)
        revive()
        discard_delivered_messages()

    _repeat(keep_up, HEARTBEAT_SECONDS)
    if queue == Job.Queue.FILES:
        _repeat(_tidy, TIDY_SECONDS)
    signals.task_prerun.connect(lambda **_: close_old_connections(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Django has done it
    signals.worker_ready.connect(lambda **_: _stop_at_once_on_signals(), weak=False)
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which the site's owner chose
    # A forked child hangs once its parent has used torch, so each worker runs one job at a time.
    app.Worker(
        queues=[queue, GPU_QUEUE] if gpu and queue == Job.Queue.TRAINING else [queue],
        pool_cls="solo",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _in_a_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    def forever() -> None:
        while True:
            try:
                close_old_connections()
                chore()
            except DATABASE_ERRORS as error:
                logger.warning("The database failed: %s", error)
            except Exception:
                logger.exception("A worker's chore failed, and will be tried again")
            time.sleep(seconds)

    _in_a_thread(forever)


def _tidy() -> None:
    Worker.objects.exclude(name__in=Worker.alive()).delete()
    settle_lapsed()
    purge_deleted()


def _stop() -> None:
    """Celery would wait for the job, which can take an hour. Any job can be taken up again, so this does not."""
    try:
        report_gone(os.getpid(), blameless=True)
    finally:
        os._exit(0)


def _stop_at_once_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        # The interrupted job may be in a transaction, so another thread's connection does the work.
        signal.signal(number, lambda *_: _in_a_thread(_stop))


def _stop_when_input_closes() -> None:
    """The pipe closes when the process that started this one ends, even if it is killed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    _stop()
