"""Starting imports and exports."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.export_filter import ExportFilter
from annotate.import_options import ImportOptions
from annotate.jobs.queueing import ACTIVE, enqueue
from annotate.jobs.stored_files import store_stream
from annotate.models import Job, Project, Upload, User
from annotate.services import audit
from eventx.formats.contexts import WriteOptions
from eventx.messages import EventXError, Message

UPLOADS_KEPT_FOR = timedelta(days=1)
NO_GOLD = Message(
    "There is no gold yet. Finish a document, or import labelled ones.",
    "还没有金标。请先完成一篇文档，或导入已标注的文档。",
)


def store_upload(*, project: Project, files: "Sequence[File[Any]]") -> Upload:
    """It is kept until it is imported, so that a preview or a failed import costs no second upload."""
    for old in Upload.objects.filter(created_at__lt=timezone.now() - UPLOADS_KEPT_FOR).exclude(jobs__state__in=ACTIVE):
        discard_upload(upload=old)
    # The storage gets names of our own; the user's are only ever shown, or read for their stem and suffix.
    stored = [[PurePosixPath(own.name or "").name, store_stream(own, f"uploads/{uuid4().hex}")] for own in files]
    return Upload.objects.create(project=project, files=stored)


def discard_upload(*, upload: Upload) -> None:
    Upload.objects.filter(id=upload.id).delete()
    for _, stored_name in upload.files:
        default_storage.delete(stored_name)


@transaction.atomic
def start_import(*, upload: Upload, by: User, options: ImportOptions, preview: bool = False) -> Job:
    names = [name for name, _ in upload.files]
    if not preview:
        drafter(upload.project, options)
        audit.record(upload.project, by, describe_import(names))
    parameters = {"files": names, "options": options.model_dump(mode="json")}
    kind = Job.Kind.PREVIEW if preview else Job.Kind.IMPORT
    return enqueue(upload.project, kind, Job.Queue.FILES, parameters, by, upload=upload)


def describe_import(names: Sequence[str]) -> Message:
    listed = ", ".join(names[:3]) + (" …" if names[3:] else "")
    return Message(f"Began an import of {listed}", f"开始导入 {listed}")


def describe_export(format_name: str, wanted: ExportFilter) -> Message:
    exported = Message(f"Exported the gold as {format_name}", f"按 {format_name} 格式导出了金标")
    return exported + audit.details(wanted.model_dump(mode="json", exclude_defaults=True))


def drafter(project: Project, options: ImportOptions) -> User | None:
    if options.labels_as != "draft":
        return None
    user = User.objects.filter(username=options.annotator).first()
    if not user or not selectors.role_in(project, user):
        raise EventXError(
            Message(
                "Name the member of the project whose drafts these are to be.", "请指定这些草稿属于项目中的哪位成员。"
            )
        )
    return user


def start_export(
    *,
    project: Project,
    by: User,
    format_name: str,
    wanted: ExportFilter | None = None,
    options: WriteOptions | None = None,
) -> Job:
    wanted = wanted or ExportFilter()
    if not wanted.with_unlabelled:
        require_gold(project)
    parameters = {
        "format": format_name,
        "filter": wanted.model_dump(mode="json"),
        "options": (options or WriteOptions()).model_dump(),
    }
    audit.record(project, by, describe_export(format_name, wanted))
    return enqueue(project, Job.Kind.EXPORT, Job.Queue.FILES, parameters, by)


def require_gold(project: Project) -> None:
    if not selectors.gold(project).exists():
        raise EventXError(NO_GOLD)
