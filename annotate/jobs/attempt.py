"""One worker's try at a job. Each write checks that the job is still this attempt's, so a second copy is harmless."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Self

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from annotate.jobs.journal import Journal
from annotate.jobs.queueing import HEARTBEAT_SECONDS, is_kept_waiting, release
from annotate.jobs.routing import worker_name
from annotate.models import Job
from eventx.messages import Message, Progress, no_progress

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.4
LOOK_ROUND_SECONDS = 2


class SupersededError(Exception):
    """The job was cancelled, has stepped aside, or another worker has taken it up."""


class Attempt:
    def __init__(self, job: Job, watcher: Progress) -> None:
        self.job, self.project = job, job.project
        self._watcher = watcher
        self._journal = Journal(job.log, job.curve)
        self._reported_at = self._looked_round_at = 0.0

    @classmethod
    def claim(cls, job_id: int, watcher: Progress = no_progress) -> Self | None:
        """None if the job is not waiting, or if the project has one like it running."""
        try:
            with transaction.atomic():
                claimed = Job.objects.filter(id=job_id, state=Job.State.QUEUED).update(
                    state=Job.State.RUNNING,
                    attempts=F("attempts") + 1,
                    started_at=Coalesce("started_at", Value(timezone.now())),
                    worker=worker_name(),
                    heartbeat_at=Now(),
                )
                return cls(Job.objects.get(id=job_id), watcher) if claimed else None
        except IntegrityError:
            return None

    @classmethod
    def start(cls, job: Job, watcher: Progress) -> Self | None:
        """Store a new job and claim it in one step, so that no worker can. None if one like it is running."""
        with transaction.atomic():
            job.save()
            attempt = cls.claim(job.id, watcher)
            transaction.set_rollback(attempt is None)
            return attempt

    def progress(self, stage: Message, done: int, total: int, **figures: float) -> None:
        self._watcher(stage, done, total, **figures)
        is_new_stage, now = self._journal.note(stage, done, total, figures), time.monotonic()
        if is_new_stage or now - self._reported_at > PROGRESS_SECONDS:
            self._update(**self._journal.fields())
            self._reported_at = now
        if self.job.is_background and now - self._looked_round_at > LOOK_ROUND_SECONDS:
            self._looked_round_at = now
            if is_kept_waiting(self.job.queue):
                self.hand_back()
                raise SupersededError

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that holds the job's row, so that nobody takes the job over in the middle of it."""
        with transaction.atomic():
            self._update()
            yield

    def end(
        self, state: str, summary: Message, report: Sequence[Message] = (), output: str = "", result: object = None
    ) -> None:
        """Call it inside the `writing` block that stores the result, so that both happen or neither."""
        self._update(
            state=state,
            finished_at=timezone.now(),
            summary=asdict(summary),
            report=[asdict(line) for line in report],
            report_lines=len(report),
            output=output,
            result=result,
            **self._journal.closed(summary),
        )

    def hand_back(self, trouble: Message | None = None) -> None:
        """For any worker to take up. `trouble` counts against the job, and is why it fails if it comes too often."""
        release(self._own(), blameless=not trouble, summary=trouble and asdict(trouble))

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(HEARTBEAT_SECONDS):
                try:
                    self._own().update(heartbeat_at=Now())
                except DatabaseError as error:
                    logger.warning("Job %s missed a heartbeat: %s", self.job.id, error)
                connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()

    def _own(self) -> QuerySet[Job]:
        return Job.objects.filter(id=self.job.id, state=Job.State.RUNNING, attempts=self.job.attempts)

    def _update(self, **fields: object) -> None:
        if not self._own().update(heartbeat_at=Now(), **fields):
            raise SupersededError
