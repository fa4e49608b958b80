"""Import files: check every document, write them in hidden steps, and show them all at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from annotate.jobs.attempt import Attempt
from annotate.jobs.batches import BatchWriter, discard_hidden_batches
from annotate.jobs.stored_files import fetch, scratch_folder
from annotate.models import Job
from annotate.services.learning import learn_from_import
from eventx.formats.reading import read_records
from eventx.formats.report import Record, Report
from eventx.messages import EventXError, Message
from eventx.schema import Schema, Usage, describe_misuse, usages
from eventx.schema_inference import extend_schema

DOCUMENTS_PER_STEP = 200
ADD_IT = Message("; to add it, import again with --add-labels", "；如需添加，请在导入时使用 --add-labels")
TICK_IT = Message("; to add it, tick “Add new labels to the schema”", "；如需添加，请勾选“将新标签加入标注体系”")


def import_uploads(attempt: Attempt) -> None:
    if "uploads" not in attempt.job.parameters:
        discard_hidden_batches(attempt)
        raise EventXError(Message("The command that ran this import was killed.", "执行此次导入的命令已被终止。"))
    with scratch_folder() as folder:
        paths: list[Path] = []
        for number, (name, stored_name) in enumerate(attempt.job.parameters["uploads"]):
            paths.append(folder / str(number) / name if (folder / name).exists() else folder / name)
            fetch(stored_name, paths[-1])
        import_paths(attempt, paths, shown_from=folder, remedy=TICK_IT)


def import_paths(
    attempt: Attempt, paths: Sequence[Path], shown_from: Path | None = None, remedy: Message = ADD_IT
) -> None:
    project, parameters, report = attempt.project, attempt.job.parameters, Report()
    schema = project.schema()
    check = _SchemaCheck(schema, report, None if parameters["add_labels"] or schema.is_blank else remedy)
    discard_hidden_batches(attempt)
    writer = BatchWriter(attempt, report, parameters["split"])
    try:
        records = check.watch(read_records(paths, report, attempt.progress, shown_from))
        while step := list(islice(records, DOCUMENTS_PER_STEP)):
            if not report.faults:
                writer.write(step)
        with attempt.writing():
            if check.new_usages:
                extended = extend_schema(project.schema(), check.new_usages)
                project.schema_versions.create(definition=extended.model_dump())
            writer.publish()
            attempt.end(Job.State.DONE, writer.summary(), report.lines())
            learn_from_import(batch=writer.batch)
    except BaseException:
        writer.discard()
        raise


class _SchemaCheck:
    def __init__(self, schema: Schema, report: Report, remedy: Message | None) -> None:
        """With a `remedy`, a label that the schema lacks is a fault. Without one, it is added."""
        self.schema, self.report, self.remedy = schema, report, remedy
        self.new_usages: list[Usage] = []
        self._seen: set[Usage] = set()

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            used = dict.fromkeys(usages(record.items))
            for usage in (usage for usage in used if usage not in self._seen and not self.schema.allows(usage)):
                self._judge(usage, record)
            self._seen.update(used)
            yield record

    def _judge(self, usage: Usage, record: Record) -> None:
        self.new_usages.append(usage)
        misuse = describe_misuse(self.schema, usage)
        if self.remedy and not self.schema.knows(usage):
            self.report.fault(record.place, misuse + self.remedy)
        elif not self.schema.is_blank:
            self.report.note(record.place, misuse + Message("; the schema now allows it", "，现已加入标注体系"))
