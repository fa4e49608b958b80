"""Run a job, and record how it ended."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import connection
from django.db.models import Q

from annotate.jobs import bulk, exporting, importing, previewing
from annotate.jobs.attempt import Attempt, SupersededError
from annotate.jobs.batches import discard_hidden_batches
from annotate.jobs.index.job import index
from annotate.jobs.learning import checking, preannotating, predicting, retraining, scoring, suggesting, training
from annotate.jobs.learning.damage import SetAsideError
from annotate.jobs.queueing import ACTIVE, HEARTBEAT_SECONDS, is_kept_waiting, send
from annotate.jobs.releases import freezing, packing
from annotate.jobs.routing import for_this_worker, is_for_this_worker
from annotate.models import Job
from annotate.outages import DATABASE_ERRORS, outage
from annotate.tracing import working_for
from eventx.formats.report import BadInputError
from eventx.messages import EventXError, Message

logger = logging.getLogger(__name__)

MAX_DEATHS = 3
FLEETING_KINDS = (Job.Kind.PREVIEW, Job.Kind.SUGGEST, Job.Kind.PREDICT, Job.Kind.SCORE, Job.Kind.INDEX)
FLEETING_JOBS_KEPT = 50
RUNNERS: dict[str, Callable[[Attempt], None]] = {
    Job.Kind.PREVIEW: previewing.preview_upload,
    Job.Kind.IMPORT: importing.import_upload,
    Job.Kind.EXPORT: exporting.export_gold,
    Job.Kind.TRAIN: training.train,
    Job.Kind.RETRAIN: retraining.retrain,
    Job.Kind.SCORE: scoring.score_again,
    Job.Kind.SUGGEST: suggesting.suggest,
    Job.Kind.PREANNOTATE: preannotating.preannotate,
    Job.Kind.PREDICT: predicting.predict,
    Job.Kind.CHECK: checking.check_gold,
    Job.Kind.INDEX: index,
    Job.Kind.BULK: bulk.change_documents,
    Job.Kind.RELEASE: freezing.freeze,
    Job.Kind.PACK: packing.pack_for_job,
}
NOTHING_IMPORTED = Message("Nothing was imported.", "未导入任何内容。")
KILLS_ITS_WORKER = Message(
    f"The worker died {MAX_DEATHS} times running this job, most likely for lack of memory.",
    f"工作进程执行此任务时已退出 {MAX_DEATHS} 次，很可能是内存不足。",
)


def run_job(job_id: int) -> None:
    job = Job.objects.filter(id=job_id, state=Job.State.QUEUED).only("kind", "queue", "is_background").first()
    if not job or (job.is_background and is_kept_waiting(job.queue)):
        return
    if not is_for_this_worker(job):
        send(job)
    elif attempt := Attempt.claim(job_id):
        run_attempt(attempt, RUNNERS[attempt.job.kind])


def run_attempt(attempt: Attempt, runner: Callable[[Attempt], None]) -> None:
    job, began = attempt.job, time.monotonic()
    with working_for(f"job={job.id}"):
        logger.info("Began attempt %s at %s, in project %s", job.attempts, job.kind, job.project_id)
        try:
            with suppress(SupersededError), attempt.heartbeat():
                _run_to_an_end(attempt, runner)
        except DATABASE_ERRORS as error:
            logger.warning("The database failed: %s", error)
            _hand_back_when_it_answers(attempt, outage(error))
        logger.info("Ended the attempt after %.1f s", time.monotonic() - began)
        _see_to_the_next(job)


def _run_to_an_end(attempt: Attempt, runner: Callable[[Attempt], None]) -> None:
    job = attempt.job
    try:
        if job.deaths >= MAX_DEATHS:
            if job.kind == Job.Kind.IMPORT:
                discard_hidden_batches(attempt)
            raise EventXError(Message(**job.summary) if job.summary else KILLS_ITS_WORKER)
        runner(attempt)
    except (SupersededError, *DATABASE_ERRORS):
        raise
    except SetAsideError:
        attempt.hand_back()
    except BadInputError as error:
        attempt.end(Job.State.FAILED, NOTHING_IMPORTED, error.faults)
    except EventXError as error:
        attempt.end(Job.State.FAILED, error.message)
    except Exception as error:
        logger.exception("The job failed")
        cause = f"{type(error).__name__}: {error}"
        attempt.end(Job.State.FAILED, outage(error) or Message(f"The job failed: {cause}", f"任务失败：{cause}"))


def _hand_back_when_it_answers(attempt: Attempt, trouble: Message | None) -> None:
    """After longer than this waits, the missed heartbeats do the same."""
    deadline = time.monotonic() + settings.SILENCE_MEANS_DEATH.total_seconds()
    while time.monotonic() < deadline:
        connection.close()
        time.sleep(HEARTBEAT_SECONDS)
        with suppress(*DATABASE_ERRORS):
            attempt.hand_back(trouble)
            return


def _see_to_the_next(job: Job) -> None:
    alike = job.project.jobs.filter(kind=job.kind)
    # A job like this one could not be claimed while it ran, and one of the background has let it go first.
    held_up = Job.objects.filter(Q(id__in=alike) | Q(is_background=True), queue=job.queue, state=Job.State.QUEUED)
    if job.kind == Job.Kind.INDEX:  # edits that came meanwhile wait for the next round
        held_up = held_up.exclude(id__in=alike)
    if waiting := for_this_worker(held_up).order_by("is_background", "id").first():
        send(waiting)
    if job.kind in FLEETING_KINDS:
        old = alike.exclude(state__in=ACTIVE).order_by("-id").values_list("id", flat=True)[FLEETING_JOBS_KEPT:]
        Job.objects.filter(id__in=list(old)).delete()
