"""Import files: check every document, write them in hidden steps, and show them all at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.jobs.batches import Arrival, BatchWriter, discard_hidden_batches
from annotate.jobs.imported_suggestions import hand_over
from annotate.jobs.stored_files import fetch, scratch_folder
from annotate.models import Job, Project, Work
from annotate.services.files import discard_upload
from annotate.services.indexing import start_indexing
from annotate.services.learning import learn_from_import
from eventx.formats.contexts import Reading
from eventx.formats.reading import read_records
from eventx.formats.usage import LabelUsage
from eventx.messages import EventXError, Message
from eventx.schema import Schema, describe_misuse
from eventx.schema_editing import schema_faults

DOCUMENTS_PER_STEP = 400

STORING_SUGGESTIONS = Message("Storing suggestions", "正在保存建议")
GONE = Message("The files are no longer on the server. Upload them again.", "文件已不在服务器上，请重新上传。")
KILLED = Message("The command that ran this import was killed.", "执行此次导入的命令已被终止。")


def import_upload(attempt: Attempt) -> None:
    if attempt.job.parameters.get("is_command"):
        discard_hidden_batches(attempt)
        raise EventXError(KILLED)
    with uploaded_paths(attempt.job) as (paths, folder):
        import_paths(attempt, paths, shown_from=folder)
    if attempt.job.upload:
        discard_upload(upload=attempt.job.upload)


@contextmanager
def uploaded_paths(job: Job) -> Iterator[tuple[list[Path], Path]]:
    """With the folder that they are in."""
    if not job.upload:
        raise EventXError(GONE)
    with scratch_folder() as folder:
        paths: list[Path] = []
        for number, (name, stored_name) in enumerate(job.upload.files):
            paths.append(folder / str(number) / name if (folder / name).exists() else folder / name)
            fetch(stored_name, paths[-1])
        yield paths, folder


def reading_for(project: Project, options: ImportOptions) -> Reading:
    schema = project.schema()
    wanted = options.model_copy(update={"prefers_predictions": options.labels_as == "suggestions"})
    return Reading(wanted, schema, refuses_new_labels=not (options.add_labels or schema.is_blank))


def import_paths(attempt: Attempt, paths: Sequence[Path], shown_from: Path | None = None) -> None:
    project, options = attempt.project, ImportOptions.model_validate(attempt.job.parameters["options"])
    reading, used = reading_for(project, options), LabelUsage()
    discard_hidden_batches(attempt)
    writer = BatchWriter(attempt, reading.report, options)
    try:
        arrivals = map(Arrival.of, used.watch(read_records(paths, reading, attempt.progress, shown_from)))
        while step := list(islice(arrivals, DOCUMENTS_PER_STEP)):
            if options.skip_bad or not reading.report.faults:
                writer.write(step)
        own = writer.batch.works.filter(document__batch=writer.batch)
        hand_over(own, lambda done: attempt.progress(STORING_SUGGESTIONS, done, writer.suggested))
        with attempt.writing():
            changes = _extend_schema(project, reading, used, has_documents=bool(writer.read))
            writer.publish()
            attempt.end(Job.State.DONE, writer.summary(), changes + reading.report.lines())
            start_indexing(project=project)
            learn_from_import(batch=writer.batch)
    except BaseException:
        writer.discard()
        raise
    # With any that a worker died before it got to.
    hand_over(Work.objects.filter(batch__project=project, batch__is_published=True))


def _extend_schema(project: Project, reading: Reading, used: LabelUsage, *, has_documents: bool) -> list[Message]:
    """Says what it changed. A file's own schema is added where new labels may be, or if it came alone."""
    Project.objects.select_for_update(no_key=True).get(id=project.id)
    schema = project.schema()
    extended = used.schema_from([schema, *(() if reading.refuses_new_labels and has_documents else reading.declared)])
    if extended == schema:
        return []
    if fault := next(schema_faults(extended), None):
        raise EventXError(fault)
    project.schema_versions.create(definition=extended.model_dump())
    return [] if schema.is_blank else _changes(schema, used)


def _changes(schema: Schema, used: LabelUsage) -> list[Message]:
    misuses = dict.fromkeys(describe_misuse(schema, usage) for usage in used.usages if not schema.allows(usage))
    return [
        Message("The schema was extended, since ", "已扩充标注体系，因为原") + own + Message(".", "。")
        for own in misuses
    ]
