"""Getting Django and the database ready."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from eventx.messages import EventXError, Message

logger = logging.getLogger(__name__)

SETUP_LOCK = int.from_bytes(b"eventx")


def use_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "eventx_site.settings"


def connect() -> None:
    """Leaves the tables as they are."""
    use_settings()
    django.setup()
    try:
        with FileLock(settings.HOME / "setup.lock"):  # SQLite cannot be put into WAL mode by two at once
            connection.ensure_connection()
    except DatabaseError as error:
        cause = f"The database cannot be opened. Check DATABASE_URL, or else EVENTX_HOME. ({str(error).strip()})"
        raise EventXError(Message.verbatim(cause)) from error


def set_up() -> None:
    """Migrates if need be, so that no command asks for a separate step."""
    connect()
    from annotate.backups.layouts import Layout  # these import the tables, which need `setup` first
    from annotate.backups.writing import back_up_before
    from eventx_site.celery import declare_queues

    with alone():
        layout = Layout.of_database()
        if not layout.is_current:
            if layout.migrations:
                logger.warning("Upgrading the database. It is backed up in %s", back_up_before("upgrade"))
            migrate()
        declare_queues()


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def alone() -> Iterator[None]:
    """Among all processes that use the database, on whatever machine."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "setup.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
    try:
        yield
    finally:
        connection.close()  # which lets go of it, and leaves a server nothing to share with the processes that it forks


def welcome(address: str) -> str:
    from annotate.services.accounts import first_admin_secret, needs_first_admin

    if needs_first_admin():
        return f"EventX is at {address}#{first_admin_secret()}\nOpen that whole address to create the admin."
    return f"EventX is at {address}"
