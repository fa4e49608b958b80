"""Back a site up as it was at one moment, without holding up anyone who works."""

import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from pydantic_core import to_json

from annotate.backups.layouts import APP, Layout
from annotate.backups.manifest import MANIFEST, Manifest, Table, file_member, table_member
from annotate.jobs.stored_files import MissingFileError, files_in_use, open_stored
from eventx.messages import Message, Progress, no_progress

COPYING_FILES = Message("Copying files", "正在复制文件")
COPYING_ROWS = Message("Copying tables", "正在复制数据表")
ROWS_PER_STEP = 500


def back_up(path: Path, progress: Progress = no_progress) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=".eventx-", delete=False) as file:
        try:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _write(archive, progress)
            file.flush()
            os.fsync(file.fileno())
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
    return manifest


def back_up_before(event: str) -> Path:
    folder: Path = settings.HOME / "backups"
    path = folder / f"before-{event}-{timezone.now():%Y%m%d-%H%M%S}.zip"
    back_up(path)
    return path


def _write(archive: zipfile.ZipFile, progress: Progress) -> Manifest:
    """A file may be deleted after the moment that is being copied. It then starts again from a later moment."""
    copied, missed_before = set[str](), set[str]()
    while True:
        with _one_moment():
            layout, made_at = Layout.of_database(), timezone.now()
            projects = list(layout.apps.get_model(APP, "Project")._default_manager.values_list("id", flat=True))
            wanted = set(files_in_use(projects, layout.apps))
            copied.update(_copy_files(archive, sorted(wanted - copied), progress))
            if not (missed := wanted - copied) <= missed_before:
                missed_before |= missed
                continue
            tables = dict(_copy_tables(archive, layout.tables, progress))
        manifest = Manifest(
            eventx=version("eventx"),
            made_at=made_at,
            migrations=layout.migrations,
            tables=tables,
            files=sorted(wanted - missed),
            lost_files=sorted(missed),
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that only reads. Ours on SQLite would otherwise take the write lock."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # copying files takes a while
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _copy_files(archive: zipfile.ZipFile, names: list[str], progress: Progress) -> Iterator[str]:
    for done, name in enumerate(names, 1):
        try:
            with open_stored(name) as file, archive.open(file_member(name), "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
        except MissingFileError:
            continue
        progress(COPYING_FILES, done, len(names))
        yield name


def _copy_tables(
    archive: zipfile.ZipFile, tables: list[type[Model]], progress: Progress
) -> Iterator[tuple[str, Table]]:
    counts = {table: table._default_manager.count() for table in tables}
    done, total = 0, sum(counts.values())
    for table, count in counts.items():
        name, columns = table._meta.db_table, [field.attname for field in table._meta.concrete_fields]
        rows = table._default_manager.order_by("pk").values_list(*columns).iterator(ROWS_PER_STEP)
        with archive.open(table_member(name), "w", force_zip64=True) as member:
            while step := list(islice(rows, ROWS_PER_STEP)):
                member.write(b"\n".join(map(to_json, step)) + b"\n")
                progress(COPYING_ROWS, done := done + len(step), total)
        yield name, Table(columns=columns, rows=count)
