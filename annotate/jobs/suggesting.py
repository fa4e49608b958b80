"""Pre-annotate with the live model, and so reorder the queue. Nothing here touches a person's work."""

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_models import fetch_model
from annotate.models import Document, Job, ModelVersion, Suggestion
from annotate.services.learning import start_suggesting
from eventx.messages import Message
from modeling.interface import Model
from modeling.selection import uncertainty

SUGGESTING = Message("Pre-annotating", "正在预标注")
DOCUMENTS_PER_STEP = 10


def suggest(attempt: Attempt) -> None:
    """The head of the queue goes first, and the rest waits if another job needs this worker."""
    project, version = attempt.project, attempt.project.live_model
    assert version, "a project never loses its live model"
    stale = selectors.open_to_suggestions(project).exclude(suggestion__model=version)
    ids = list(stale.order_by("-uncertainty", "id").values_list("id", flat=True))
    model, done = fetch_model(version), 0
    while done < len(ids):
        attempt.progress(SUGGESTING, done, len(ids))
        step = ids[done : done + DOCUMENTS_PER_STEP]
        _suggest_for(list(Document.objects.filter(id__in=step, gold=None)), model, version, attempt)
        done += len(step)
        if Job.objects.filter(kind=Job.Kind.TRAIN, queue=attempt.job.queue, state=Job.State.QUEUED).exists():
            break
    with attempt.writing():
        attempt.end(
            Job.State.DONE,
            Message(
                f"Documents pre-annotated by model {version.number}: {done:,}.",
                f"模型 {version.number} 已预标注 {done:,} 篇文档。",
            ),
        )
        if done < len(ids):
            start_suggesting(project=project)


def _suggest_for(documents: list[Document], model: Model, version: ModelVersion, attempt: Attempt) -> None:
    suggestions = []
    made = model.suggest((d.unlabelled() for d in documents), with_runners_up=True, progress=attempt.progress)
    for document, own in zip(documents, made, strict=True):
        document.uncertainty = uncertainty(own.items)
        suggestions.append(Suggestion(document=document, model=version, **own.model_dump()))
    with attempt.writing():
        Suggestion.objects.bulk_create(
            suggestions,
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["model", "items", "runners_up"],
        )
        Document.objects.bulk_update(documents, ["uncertainty"])
