"""Write a release in a format: a zip of its parts, its schema and its data card."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

from annotate.jobs.attempt import Attempt
from annotate.jobs.exporting import WRITING
from annotate.jobs.releases.card import PART_NAMES
from annotate.jobs.releases.stored import FORMAT, as_record, read_frozen
from annotate.jobs.stored_files import scratch_folder, store
from annotate.models import Job, Release, ReleaseFile
from eventx.formats.contexts import WriteOptions
from eventx.formats.record import Record
from eventx.formats.schemas import write_schema
from eventx.formats.writing import FORMATS, write_records
from eventx.messages import EventXError, Message, Progress
from eventx.relabelling import Relabelling
from eventx.schema import Schema
from eventx.schema_editing import in_file_names

HAS_ITS_SPLIT = Message(
    "A release has a split of its own, and cannot be split again.", "发布版本自带划分，不能再次划分。"
)


def pack_for_job(attempt: Attempt) -> None:
    parameters = attempt.job.parameters
    release = attempt.project.releases.get(id=parameters["release"])
    packed = pack(release, parameters["format"], WriteOptions.model_validate(parameters["options"]), attempt.progress)
    attempt.end(Job.State.DONE, describe(packed), [Message(**line) for line in packed.report])


def describe(packed: ReleaseFile) -> Message:
    name = packed.release.name
    return Message(f"{name} is ready as {packed.format}.", f"{name} 已按 {packed.format} 格式导出。")


def pack(release: Release, format_name: str, options: WriteOptions, progress: Progress) -> ReleaseFile:
    if options.shares:
        raise EventXError(HAS_ITS_SPLIT)
    wanted = {"format": format_name, "options": options.model_dump_json(exclude_defaults=True)}
    if kept := release.files.filter(**wanted).first():
        return kept
    with scratch_folder() as scratch:
        folder, archive = scratch / "release", scratch / "release.zip"
        report = _write_parts(release, folder, format_name, options, progress)
        _zip(folder, archive)
        with archive.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        made = {"file": store(archive, f"releases/{uuid4().hex}.zip"), "sha256": sha256, "report": report}
    return release.files.get_or_create(defaults=made, **wanted)[0]


def _write_parts(
    release: Release, folder: Path, format_name: str, options: WriteOptions, progress: Progress
) -> list[dict[str, str]]:
    schema, report, done = Schema.model_validate(release.definition), [], 0
    file_names, total = Relabelling.to_file_names(schema), sum(release.sizes.values())

    def records(split: str) -> Iterator[Record]:
        nonlocal done
        for record in map(as_record, read_frozen(release, split)):
            done, record.items = done + 1, file_names(record.items)
            progress(WRITING, done, total)
            yield record

    for split in sorted(release.sizes):
        part = PART_NAMES[split]
        path = folder / (part + (FORMATS[format_name].suffix or ""))
        lines = write_records(records(split), format_name, path, options, lambda: [in_file_names(schema)]).lines()
        report += [asdict(Message(f"{part}: ", f"{part}：") + line) for line in lines]
    (folder / "schema.json").write_bytes(write_schema(schema))
    (folder / "FORMAT").write_bytes(f"EventX release, format {FORMAT}, written as {format_name}\n".encode())
    (folder / "README.md").write_bytes(release.card.encode())
    return report


def _zip(folder: Path, path: Path) -> None:
    """In order and with no dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(own for own in folder.rglob("*") if own.is_file()):
            with (
                file.open("rb") as source,
                archive.open(file.relative_to(folder).as_posix(), "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(source, member)
