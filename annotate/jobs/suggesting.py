"""Pre-annotate with the live model, and so reorder the queue. Nothing here touches a person's work."""

from django.core.files.storage import default_storage

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_files import fetch, scratch_folder
from annotate.models import Document, Job, ModelVersion, Suggestion
from annotate.models.work import ITEMS
from annotate.services.learning import start_suggesting
from eventx.messages import Message
from modeling import load_model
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
    model, done = _load(version), 0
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
    for document, items in zip(
        documents, model.suggest((d.unlabelled() for d in documents), progress=attempt.progress), strict=True
    ):
        document.uncertainty = uncertainty(items)
        suggestions.append(Suggestion(document=document, model=version, items=ITEMS.dump_python(items)))
    with attempt.writing():
        Suggestion.objects.bulk_create(
            suggestions, update_conflicts=True, unique_fields=["document"], update_fields=["model", "items"]
        )
        Document.objects.bulk_update(documents, ["uncertainty"])


def _load(version: ModelVersion) -> Model:
    with scratch_folder() as folder:
        for name in default_storage.listdir(version.folder)[1]:
            fetch(f"{version.folder}/{name}", folder / name)
        return load_model(folder)
