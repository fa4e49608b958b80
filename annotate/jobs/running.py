"""Run a job, and record how it ended."""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.db.models import Q

from annotate.jobs import bulk, exporting, importing, previewing
from annotate.jobs.attempt import Attempt, SupersededError
from annotate.jobs.index.job import index
from annotate.jobs.learning import checking, preannotating, predicting, retraining, scoring, suggesting, training
from annotate.jobs.queueing import ACTIVE, is_kept_waiting, send
from annotate.jobs.releases import freezing, packing
from annotate.models import Job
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
    queue = Job.objects.filter(id=job_id, is_background=True).values_list("queue", flat=True).first()
    if not (queue and is_kept_waiting(queue)) and (attempt := Attempt.claim(job_id)):
        run_attempt(attempt, RUNNERS[attempt.job.kind])


def run_attempt(attempt: Attempt, runner: Callable[[Attempt], None]) -> None:
    job = attempt.job
    with suppress(SupersededError), attempt.heartbeat():
        try:
            if job.deaths >= MAX_DEATHS:
                raise EventXError(KILLS_ITS_WORKER)
            runner(attempt)
        except SupersededError:
            raise
        except BadInputError as error:
            attempt.end(Job.State.FAILED, NOTHING_IMPORTED, error.faults)
        except EventXError as error:
            attempt.end(Job.State.FAILED, error.message)
        except Exception as error:
            logger.exception("Job %s failed", job.id)
            cause = f"{type(error).__name__}: {error}"
            attempt.end(Job.State.FAILED, Message(f"The job failed: {cause}", f"任务失败：{cause}"))
    alike = job.project.jobs.filter(kind=job.kind)
    # A job like this one could not be claimed while it ran, and one of the background has let it go first.
    held_up = Job.objects.filter(Q(id__in=alike) | Q(is_background=True), queue=job.queue, state=Job.State.QUEUED)
    if waiting := held_up.order_by("is_background", "id").first():
        send(waiting)
    if job.kind in FLEETING_KINDS:
        old = alike.exclude(state__in=ACTIVE).order_by("-id").values_list("id", flat=True)[FLEETING_JOBS_KEPT:]
        Job.objects.filter(id__in=list(old)).delete()
