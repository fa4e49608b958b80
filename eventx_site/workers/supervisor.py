"""Keeping a worker alive for each of several queues."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from django.db import close_old_connections

from annotate.jobs.queueing import ACTIVE, HEARTBEAT_SECONDS
from annotate.jobs.routing import worker_name
from annotate.models import Job, Worker
from annotate.outages import DATABASE_ERRORS
from eventx_site.workers.presence import report_alive, report_gone

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.5
RESTART_SECONDS = 1


@contextmanager
def supervised_workers(queues: Collection[str], *, on_demand: Collection[str] = ()) -> Iterator[None]:
    """Each is started again if it dies, and all are gone when the block ends.

    Those `on_demand` start with their first job, so a site that trains nothing does not pay their memory.
    """
    supervisor = _Supervisor(queues, on_demand)
    thread = threading.Thread(target=supervisor.watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        supervisor.stopping.set()
        thread.join()
        supervisor.end_all()


class _Supervisor:
    def __init__(self, queues: Collection[str], on_demand: Collection[str]) -> None:
        self.stopping = threading.Event()
        self._processes = {queue: _spawn(queue) for queue in queues if queue not in on_demand}
        self._standing_by = {queue: f"{worker_name()}:{queue}" for queue in queues}
        self._reported_at = -HEARTBEAT_SECONDS

    def watch(self) -> None:
        while not self.stopping.is_set():
            with suppress(*DATABASE_ERRORS):
                close_old_connections()
                self._start_on_demand()
            for queue, process in self._processes.items():
                if process.poll() is not None and not self.stopping.wait(RESTART_SECONDS):
                    logger.warning("The %s worker ended with status %s; starting another", queue, process.returncode)
                    self._processes[queue] = _spawn(queue)
                    report_gone(process.pid, blameless=False)
            self.stopping.wait(LOOK_EVERY_SECONDS)

    def end_all(self) -> None:
        for process in self._processes.values():
            process.kill()
        for process in self._processes.values():
            process.wait()
            report_gone(process.pid, blameless=True)
        with suppress(*DATABASE_ERRORS):
            Worker.objects.filter(name__in=self._standing_by.values()).delete()

    def _start_on_demand(self) -> None:
        """A queue counts as attended until its own worker has had the time to say so."""
        is_report_due = time.monotonic() - self._reported_at > HEARTBEAT_SECONDS
        self._reported_at = time.monotonic() if is_report_due else self._reported_at
        for queue, name in list(self._standing_by.items()):
            process = self._processes.get(queue)
            if process and Worker.alive().filter(name=worker_name(process.pid)).exists():
                Worker.objects.filter(name=name).delete()
                del self._standing_by[queue]
                continue
            if not process and Job.objects.filter(queue=queue, state__in=ACTIVE).exists():
                self._processes[queue] = _spawn(queue)
            if is_report_due:
                report_alive(name, queue, is_standing_by=True)


def _spawn(queue: str) -> "subprocess.Popen[bytes]":
    # -P: a folder called `eventx` or `modeling` where the user stands must not be taken for ours.
    command = [sys.executable, "-P", "-m", "eventx_site", "worker", "--queue", queue, "--supervised"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
