"""The `eventx` command. Each subcommand imports Django or torch only when it runs."""

import gc
import sys
from typing import Any

import click

from eventx.messages import EventXError
from eventx_site.commands import backups, files, models, projects, site

YOUNG_OBJECTS = 50_000


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (EventXError, OSError) as error:
            raise click.ClickException(str(error)) from error

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or _django_command(cmd_name)


def _django_command(name: str) -> click.Command | None:
    import django
    from django.core.management import execute_from_command_line, get_commands

    from eventx_site.network import serve_on_loopback
    from eventx_site.startup import use_settings

    if name == "runserver":
        serve_on_loopback()
    use_settings()
    django.setup()
    if name not in get_commands():
        return None

    @click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def run(arguments: tuple[str, ...]) -> None:
        execute_from_command_line([sys.argv[0], name, *arguments])

    return run


@click.group(
    cls=Commands,
    commands=[
        site.serve,
        site.worker,
        projects.import_,
        projects.export,
        projects.schema,
        backups.backup,
        backups.restore,
        files.convert,
        models.train,
        models.predict,
        files.evaluate,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="eventx")
def main() -> None:
    """Build event corpora, with models that pre-annotate and learn from the corrections.

    A PATH is a file, folder or zip in any format that is written, or of FewFC, plain text or Word files.

    Data lives in EVENTX_HOME. DATABASE_URL and CELERY_BROKER_URL switch to Postgres and Redis.
    Django's own commands work too, such as `changepassword USER`.
    """
    # A corpus is millions of small objects with no cycles, which the default setting scans over and over.
    gc.set_threshold(YOUNG_OBJECTS)
