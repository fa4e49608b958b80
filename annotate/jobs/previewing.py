"""Read the start of an upload, and say what importing it would do."""

from collections.abc import Sequence
from pathlib import Path

from annotate import selectors
from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.jobs.importing import reading_for, uploaded_paths
from annotate.models import Job, Project
from eventx.formats.contexts import Reading
from eventx.formats.preview import Preview, preview, take_sample
from eventx.formats.reading import read_records
from eventx.messages import Message, Progress
from eventx.splits import hash_text


def preview_upload(attempt: Attempt) -> None:
    options = ImportOptions.model_validate(attempt.job.parameters["options"])
    with uploaded_paths(attempt.job) as (paths, folder):
        found = preview_paths(attempt.project, paths, options, attempt.progress, folder)
    attempt.end(Job.State.DONE, Message("Ready to import.", "可以导入了。"), result=found.model_dump())


def preview_paths(
    project: Project | None,
    paths: Sequence[Path],
    options: ImportOptions,
    progress: Progress,
    shown_from: Path | None = None,
) -> Preview:
    """New labels are listed, and not taken for faults."""
    options = options.model_copy(update={"add_labels": True, "skip_bad": False})
    reading = reading_for(project, options) if project else Reading(options)
    sample = take_sample(read_records(paths, reading, progress, shown_from), reading)
    hashes = [hash_text(record.text) for record in sample]
    known: set[str] = set()
    if project:
        stored = selectors.published(project).filter(text_hash__in=hashes).values_list("text_hash", flat=True)
        known = {*stored, *selectors.earlier_wordings(project)}
    return preview(sample, reading, [record.text for record, own in zip(sample, hashes, strict=True) if own in known])
