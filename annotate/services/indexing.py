"""Keeping search and the dashboard up with the work."""

from annotate.jobs.queueing import enqueue
from annotate.models import Document, Job, Project


def start_indexing(*, project: Project) -> None:
    enqueue(project, Job.Kind.INDEX, Job.Queue.FILES, {}, merge=True)


def index_again(*, document: Document) -> None:
    Document.objects.filter(id=document.id).update(is_indexed=False)
    start_indexing(project=document.project)
