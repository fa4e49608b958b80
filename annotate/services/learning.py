"""When models train and suggest."""

from django.db import transaction
from django.db.models import F

from annotate import selectors
from annotate.jobs.queueing import enqueue
from annotate.models import Document, Job, Project, Split, User
from annotate.services.files import require_gold
from eventx.messages import EventXError, Message
from modeling.registry import MODELS

RETRAINED_MODEL = "quick"
RETRAIN_EVERY = 3


@transaction.atomic
def start_training(*, project: Project, model: str, by: User | None = None) -> Job:
    """A burst of requests shares the run that is already waiting."""
    require_gold(project)
    if not selectors.gold(project).filter(split=Split.TRAIN).exists():
        raise EventXError(
            Message(
                "All the gold so far is kept back to tune and score models. Finish or import a few more documents.",
                "目前的金标都留作调参和评测之用，请再完成或导入几篇文档。",
            )
        )
    Project.objects.filter(id=project.id).update(finished_since_training=0)
    queue = Job.Queue.QUICK if MODELS[model].trains_in_seconds else Job.Queue.TRAINING
    return enqueue(project, Job.Kind.TRAIN, queue, {"model": model}, by, merge=True)


def start_suggesting(*, project: Project) -> None:
    if Project.objects.filter(id=project.id, live_model__isnull=False).exists():
        enqueue(project, Job.Kind.SUGGEST, Job.Queue.QUICK, {}, merge=True)


def count_finished(*, document: Document) -> None:
    """Every few documents, retrain. The evaluation set teaches nothing, so it does not count."""
    if document.split == Split.EVALUATION:
        return
    project = document.project
    Project.objects.filter(id=project.id).update(finished_since_training=F("finished_since_training") + 1)
    project.refresh_from_db(fields=["finished_since_training"])
    if project.finished_since_training >= RETRAIN_EVERY and selectors.gold(project).filter(split=Split.TRAIN).exists():
        start_training(project=project, model=RETRAINED_MODEL)
