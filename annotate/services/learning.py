"""What the models do by themselves, as gold and documents arrive."""

from annotate import selectors
from annotate.jobs.queueing import ACTIVE, enqueue
from annotate.models import Batch, Document, Job, Project, Retraining
from annotate.services.training import start_scoring
from eventx.splits import Split


def learn_from_finished(*, document: Document) -> None:
    project = document.project
    if document.split == Split.EVALUATION:
        if project.live_model:
            start_scoring(version=project.live_model)
        return
    if not selectors.for_models(project, Split.TRAIN).exists():
        # Suggestions are to start from the first document, so that one cannot be kept back for dev.
        Document.objects.filter(id=document.id).update(split=Split.TRAIN)
    start_retraining(project=project)


def learn_from_import(*, batch: Batch) -> None:
    """With nothing left to annotate, nobody waits for a model."""
    project = Project.objects.get(id=batch.project_id)
    new_gold = selectors.gold(project).filter(gold__batch=batch)
    if project.live_model and new_gold.filter(split=Split.EVALUATION).exists():
        start_scoring(version=project.live_model)
    if not selectors.open_to_suggestions(project).exists():
        return
    if new_gold.exists() or not project.live_model_id:
        start_retraining(project=project)
    start_suggesting(project=project)


def start_retraining(*, project: Project) -> None:
    if project.retraining != Retraining.OFF and selectors.for_models(project, Split.TRAIN).exists():
        enqueue(project, Job.Kind.RETRAIN, Job.Queue.QUICK, {}, merge=True)


def start_suggesting(*, project: Project) -> None:
    if Project.objects.filter(id=project.id, live_model__isnull=False).exists():
        enqueue(project, Job.Kind.SUGGEST, Job.Queue.QUICK, {}, merge=True)


def ask_for_suggestions(*, document: Document) -> bool:
    """For an open document that has none. Whether any are on their way."""
    project = document.project
    if not selectors.is_open_to_suggestions(document):
        return False
    if not project.live_model_id:
        return project.jobs.filter(kind__in=(Job.Kind.RETRAIN, Job.Kind.TRAIN), state__in=ACTIVE).exists()
    parameters = {"document": document.id, "model": project.live_model_id}
    job = project.jobs.filter(kind=Job.Kind.SUGGEST, parameters=parameters).last()
    return (job or enqueue(project, Job.Kind.SUGGEST, Job.Queue.QUICK, parameters)).state in ACTIVE
