"""Export a project's gold."""

from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotate import selectors
from annotate.export_filter import ExportFilter
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_files import scratch_folder, store
from annotate.models import Document, Job, Project
from eventx.formats.contexts import WriteOptions
from eventx.formats.record import Record
from eventx.formats.writing import suffix_of, write_records
from eventx.items import LAYER_OF
from eventx.messages import EventXError, Message, Progress
from eventx.relabelling import Relabelling, up_to_date
from eventx.schema import Schema
from eventx.schema_editing import find_label, in_file_names

EXPORTS_KEPT = 3
WRITING = Message("Writing documents", "正在写入文档")
NO_MATCH = Message("No document fits the filter.", "没有符合筛选条件的文档。")


def export_gold(attempt: Attempt) -> None:
    parameters = attempt.job.parameters
    wanted, options = (
        ExportFilter.model_validate(parameters["filter"]),
        WriteOptions.model_validate(parameters["options"]),
    )
    with scratch_folder() as folder:
        path = folder / f"gold{suffix_of(parameters['format'], options)}"
        summary, report = write_gold(attempt.project, parameters["format"], path, wanted, options, attempt.progress)
        attempt.end(Job.State.DONE, summary, report, output=store(path, f"exports/{uuid4().hex}{path.suffix}"))
    for old in attempt.project.jobs.exclude(output="").order_by("-id")[EXPORTS_KEPT:]:
        Job.objects.filter(id=old.id).update(output="")
        default_storage.delete(old.output)


def write_gold(
    project: Project, format_name: str, path: Path, wanted: ExportFilter, options: WriteOptions, progress: Progress
) -> tuple[Message, list[Message]]:
    schema, documents, written = project.schema(), wanted.documents(project), 0
    labels, merges, file_names = (
        _labels(schema, wanted.label),
        Relabelling.of_merges(schema),
        Relabelling.to_file_names(schema),
    )

    def records() -> Iterator[Record]:
        nonlocal written
        total = documents.count()
        for done, record in enumerate(_records(documents), 1):
            progress(WRITING, done, total)
            items = up_to_date(record.items, merges)
            if not labels or any((item["kind"], item["type"]) in labels for item in items):
                written, record.items = written + 1, file_names(items)
                yield record
        if not written:
            raise EventXError(NO_MATCH)

    report = write_records(records(), format_name, path, options, lambda: [in_file_names(schema)])
    summary = Message(
        f"Documents exported as {format_name}: {written:,}.", f"已按 {format_name} 格式导出 {written:,} 篇文档。"
    )
    return summary, report.lines()


def _labels(schema: Schema, written: str) -> set[tuple[str, str]]:
    prefix, _, rest = written.partition(":")
    kinds, name = (
        ([own for own in LAYER_OF if own == prefix], rest) if prefix in LAYER_OF else (list(LAYER_OF), written)
    )
    labels: set[tuple[str, str]] = {(kind, own.id) for kind in kinds if (own := find_label(schema.labels(kind), name))}
    if written and not labels:
        raise EventXError(Message(f"The schema has no label “{name}”.", f"标注体系中没有“{name}”标签。"))
    return labels


def _records(documents: QuerySet[Document]) -> Iterator[Record]:
    for page in selectors.in_pages(documents):
        rows = page.values_list("name", "text", "gold__items", "gold__layers", "details")
        yield from (
            Record(name, text, items or [], layers or [], details) for name, text, items, layers, details in rows
        )
