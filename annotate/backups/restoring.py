"""Put a backup in the place of whatever the database holds. The tables change in one transaction."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial, reduce
from itertools import islice
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import OperationalError, connection, transaction
from django.db.models import DateField, Model
from pydantic import ValidationError
from pydantic_core import from_json

from annotate.backups.layouts import APP, Layout
from annotate.backups.manifest import FORMAT, MANIFEST, Manifest, Versioned, file_member, table_member
from annotate.backups.writing import COPYING_FILES, COPYING_ROWS, ROWS_PER_STEP
from annotate.jobs.inserting import insert_rows
from annotate.jobs.stored_files import MissingFileError, open_stored, store_stream
from eventx.messages import EventXError, Message, Progress
from eventx.versions import require_known_format

CHECKING = Message("Checking the backup", "正在检查备份")
DJANGOS_TABLES = (
    *("django_migrations", "django_content_type", "django_session"),
    *("auth_permission", "auth_group", "auth_group_permissions"),
)


def read_manifest(path: Path, progress: Progress) -> Manifest:
    """After reading all of the file, so that a damaged one is refused before anything changes."""
    progress(CHECKING, 0, 0)
    try:
        with zipfile.ZipFile(path) as archive:
            written = archive.read(MANIFEST)
            require_known_format(Message.verbatim("The backup"), Versioned.model_validate_json(written).format, FORMAT)
            manifest = Manifest.model_validate_json(written)
            tables = [table._meta.db_table for table in Layout.of_backup(manifest.migrations).tables]
            for name in (*map(file_member, manifest.files), *map(table_member, tables)):
                archive.getinfo(name)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise EventXError(
            Message.verbatim(f"{path} is not a whole backup of EventX ({cause}). Nothing was restored.")
        ) from error
    return manifest


def is_in_use() -> bool:
    """By another process of EventX."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            others = "datname = current_database() AND application_name = 'eventx' AND pid <> pg_backend_pid()"
            cursor.execute(f"SELECT 1 FROM pg_stat_activity WHERE {others}")
            return bool(cursor.fetchone())
        try:
            cursor.execute("PRAGMA journal_mode = DELETE")  # SQLite leaves WAL mode only for its sole user
        except OperationalError:
            return True
        cursor.execute("PRAGMA journal_mode = WAL")
        return False


def restore(path: Path, manifest: Manifest, progress: Progress) -> None:
    """Leaves the tables as they were in the backup's release, to be migrated."""
    with zipfile.ZipFile(path) as archive:
        for done, name in enumerate(manifest.files, 1):
            if _checksum(name) != archive.getinfo(file_member(name)).CRC:  # a name is never used for another file
                default_storage.delete(name)
                with archive.open(file_member(name)) as file:
                    store_stream(file, name)
            progress(COPYING_FILES, done, len(manifest.files))
        layout, done, total = Layout.of_backup(manifest.migrations), 0, sum(t.rows for t in manifest.tables.values())
        with _in_place_of_all():
            layout.create()
            connection.check_constraints()  # on Postgres, this defers again those that migrating made immediate
            for table in layout.tables:
                for count in _fill(archive, table, manifest.tables[table._meta.db_table].columns):
                    progress(COPYING_ROWS, done := done + count, total)
            _execute(*connection.ops.sequence_reset_sql(no_style(), layout.tables))
    _execute("ANALYZE")


@contextmanager
def _in_place_of_all() -> Iterator[None]:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    ours = [own for own in connection.introspection.table_names() if own.startswith(f"{APP}_") or own in DJANGOS_TABLES]
    # SQLite alters tables in a transaction only if its checks were turned off before that began.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _execute(*(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}" for name in ours))
        yield
        connection.check_constraints()


def _fill(archive: zipfile.ZipFile, table: type[Model], columns: list[str]) -> Iterator[int]:
    dates = [field for field in table._meta.concrete_fields if isinstance(field, DateField)]
    with archive.open(table_member(table._meta.db_table)) as lines:
        while rows := [dict(zip(columns, from_json(line), strict=True)) for line in islice(lines, ROWS_PER_STEP)]:
            for row in rows:
                row.update({field.attname: field.to_python(row[field.attname]) for field in dates})
            insert_rows(table, rows)
            yield len(rows)


def _checksum(stored_name: str) -> int | None:
    with suppress(MissingFileError), open_stored(stored_name) as file:
        return reduce(lambda crc, chunk: zlib.crc32(chunk, crc), iter(partial(file.read, 1024**2), b""), 0)
    return None


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
