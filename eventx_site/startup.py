"""Getting Django and the database ready."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from eventx.messages import EventXError, Message


def use_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "eventx_site.settings"


def set_up() -> None:
    """Migrates if need be, so that no command asks for a separate step."""
    use_settings()
    django.setup()
    from eventx_site.celery import declare_queues  # it imports the tables, which need `setup` first

    with FileLock(settings.HOME / "setup.lock"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            cause = f"The database cannot be reached. Check DATABASE_URL. ({str(error).strip()})"
            raise EventXError(Message.verbatim(cause)) from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        declare_queues()
