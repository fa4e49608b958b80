"""Export a project's gold."""

from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from django.core.files.storage import default_storage

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_files import scratch_folder, store
from annotate.models import Job, Project
from eventx.document import Document
from eventx.formats.writing import FORMATS, write_documents
from eventx.messages import Message, Progress

EXPORTS_KEPT = 3
WRITING = Message("Writing documents", "正在写入文档")


def export_gold(attempt: Attempt) -> None:
    format_name = attempt.job.parameters["format"]
    with scratch_folder() as folder:
        path = folder / f"gold{FORMATS[format_name].suffix}"
        summary, report = write_gold(attempt.project, format_name, path, attempt.progress)
        attempt.end(Job.State.DONE, summary, report, output=store(path, f"exports/{uuid4().hex}{path.suffix}"))
    for old in attempt.project.jobs.exclude(output="").order_by("-id")[EXPORTS_KEPT:]:
        Job.objects.filter(id=old.id).update(output="")
        default_storage.delete(old.output)


def write_gold(project: Project, format_name: str, path: Path, progress: Progress) -> tuple[Message, list[Message]]:
    gold = selectors.gold(project)
    total, written = gold.count(), 0

    def documents() -> Iterator[Document]:
        nonlocal written
        for document in selectors.labelled(gold):
            written += 1
            progress(WRITING, written, total)
            yield document

    report = write_documents(documents(), format_name, path)
    summary = Message(
        f"Gold documents exported as {format_name}: {written:,}.", f"已按 {format_name} 格式导出金标 {written:,} 篇。"
    )
    return summary, report.lines()
