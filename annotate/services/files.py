"""Starting imports and exports."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from annotate import selectors
from annotate.jobs.queueing import enqueue
from annotate.models import Job, Project, User
from eventx.messages import EventXError, Message

NO_GOLD = Message(
    "There is no gold yet. Finish a document, or import labelled ones.",
    "还没有金标。请先完成一篇文档，或导入已标注的文档。",
)


def start_import(
    *, project: Project, by: User, uploads: "Sequence[File[Any]]", split: str | None = None, add_labels: bool = False
) -> Job:
    # The storage gets names of our own; the user's are only ever shown, or read for their stem and suffix.
    stored = [
        [PurePosixPath(upload.name or "").name, default_storage.save(f"uploads/{uuid4().hex}", upload)]
        for upload in uploads
    ]
    parameters = {"uploads": stored, "split": split, "add_labels": add_labels}
    return enqueue(project, Job.Kind.IMPORT, Job.Queue.FILES, parameters, by)


def start_export(*, project: Project, by: User, format_name: str) -> Job:
    require_gold(project)
    return enqueue(project, Job.Kind.EXPORT, Job.Queue.FILES, {"format": format_name}, by)


def require_gold(project: Project) -> None:
    if not selectors.gold(project).exists():
        raise EventXError(NO_GOLD)
