"""Running a worker, and keeping the site's own workers alive."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import DatabaseError, close_old_connections, connection

from annotate import tasks  # noqa: F401 (registers the task)
from annotate.jobs.attempt import worker_name
from annotate.jobs.purging import purge_deleted
from annotate.jobs.queueing import ACTIVE, release, revive
from annotate.models import Job
from annotate.services.gold import settle_lapsed
from eventx_site.celery import app, discard_delivered_messages

logger = logging.getLogger(__name__)

REVIVE_SECONDS = 5
RESTART_SECONDS = 1
TIDY_SECONDS = 120
LOOK_EVERY_SECONDS = 0.5
LONG_JOBS_NICENESS = 5  # the site and the quick worker then get three times its share of a busy core


def run_worker(queues: Sequence[str], *, ends_with_input: bool) -> None:
    threading.Thread(target=_revive_forever, daemon=True).start()
    if Job.Queue.FILES in queues:
        threading.Thread(target=_tidy_forever, daemon=True).start()
    if ends_with_input:
        threading.Thread(target=_exit_when_input_closes, daemon=True).start()
    signals.task_prerun.connect(lambda **_: close_old_connections(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Django has done it
    signals.worker_ready.connect(lambda **_: _stop_at_once_on_signals(), weak=False)
    if set(queues) == {Job.Queue.TRAINING} and hasattr(os, "nice"):
        os.nice(LONG_JOBS_NICENESS)
    # Idle torch threads spin by default, which takes the cores from the site and from each other.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which the site's owner chose
    # A forked child hangs once its parent has used torch, so each worker runs one job at a time.
    app.Worker(
        queues=list(queues),
        pool_cls="solo",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


@contextmanager
def own_workers() -> Iterator[None]:
    """One for each queue, started again if it dies. They are gone when the block ends.

    Those for models start with their first job, so a site that trains nothing does not pay their memory.
    """
    processes = {Job.Queue.FILES.value: _spawn(Job.Queue.FILES)}
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.wait(LOOK_EVERY_SECONDS):
            for queue in _queues_with_jobs(set(Job.Queue.values) - processes.keys()):
                processes[queue] = _spawn(queue)
            for queue, process in processes.items():
                if process.poll() is not None and not stopping.wait(RESTART_SECONDS):
                    logger.warning("The %s worker ended with status %s; starting another", queue, process.returncode)
                    processes[queue] = _spawn(queue)
                    _release_jobs_of(process.pid, blameless=False)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
        for process in processes.values():
            process.kill()
        for process in processes.values():
            process.wait()
            _release_jobs_of(process.pid, blameless=True)


def _queues_with_jobs(queues: set[str]) -> list[str]:
    try:
        close_old_connections()
        return [queue for queue in queues if Job.objects.filter(queue=queue, state__in=ACTIVE).exists()]
    except DatabaseError:
        return []


def _spawn(queue: str) -> "subprocess.Popen[bytes]":
    # -P: a folder called `eventx` or `modeling` where the user stands must not be taken for ours.
    command = [sys.executable, "-P", "-m", "eventx_site", "worker", "--queue", queue, "--ends-with-input"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)


def _release_jobs_of(process_id: int, *, blameless: bool) -> None:
    try:
        close_old_connections()
        release(Job.objects.filter(worker=worker_name(process_id)), blameless=blameless)
    except Exception:
        logger.exception("A stopped worker's job will be taken up once its heartbeat is missed")


def _stop_at_once_on_signals() -> None:
    """Celery would wait for the job, which can take an hour. Any job can be taken up again, so this does not."""

    def hand_back_and_exit() -> None:
        _release_jobs_of(os.getpid(), blameless=True)
        os._exit(0)

    def stop(number: int, frame: FrameType | None) -> None:
        # The interrupted job may be in a transaction, so another thread's connection does the work.
        threading.Thread(target=hand_back_and_exit).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _revive_forever() -> None:
    while True:
        try:
            close_old_connections()
            revive()
            discard_delivered_messages()
        except Exception:
            logger.exception("Waiting jobs could not be checked")
        time.sleep(REVIVE_SECONDS)


def _tidy_forever() -> None:
    while True:
        try:
            settle_lapsed()
            purge_deleted()
        except Exception:
            logger.exception("Lapsed assignments and deleted projects could not be seen to")
        connection.close()
        time.sleep(TIDY_SECONDS)


def _exit_when_input_closes() -> None:
    """The pipe closes when the site ends, even if it is killed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)
