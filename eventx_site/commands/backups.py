"""Backing the site up, and restoring it."""

import zipfile
from contextlib import suppress
from pathlib import Path

import click

from eventx_site.commands import terminal


@click.command()
@terminal.output_option("The file to write. It is a zip.")
def backup(output: Path) -> None:
    """Copy the whole site into one file: accounts, projects, history, models and releases.

    People can go on working. The backup holds the site as it was at one moment.
    """
    from eventx_site.startup import connect

    connect()
    from django.conf import settings

    from annotate.backups.layouts import Layout
    from annotate.backups.writing import back_up

    if not Layout.of_database().holds_a_site:
        raise click.ClickException(
            f"There is no site to back up. Check EVENTX_HOME ({settings.HOME}) and DATABASE_URL."
        )
    if output.exists() and not _may_be_replaced(output):
        raise click.ClickException(f"{output} is there already, and is no backup. Name another file.")
    with terminal.progress_bars() as progress:
        manifest = back_up(output.resolve(), progress)
    click.echo(f"Backed up in {output}. {manifest}")
    if lost := manifest.lost_files:
        raise click.ClickException(
            f"The backup lacks files that the storage does not have ({len(lost):,}), such as {lost[0]}. "
            f"Check EVENTX_STORAGE ({settings.STORAGE})."
        )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace a site that is there. It is backed up first.")
def restore(file: Path, replace: bool) -> None:
    """Restore the site from FILE, into whichever database and storage the environment names.

    To move an embedded site to Postgres, back it up, set DATABASE_URL, and restore it.
    """
    from eventx_site.startup import alone, connect, migrate

    connect()
    from annotate.backups import restoring
    from annotate.backups.layouts import Layout
    from annotate.backups.writing import back_up_before
    from annotate.jobs.queueing import release
    from annotate.models import Job

    with terminal.progress_bars() as progress, alone():
        manifest = restoring.read_manifest(file, progress)
        if Layout.of_database().holds_a_site:
            if not replace:
                raise click.ClickException(
                    "There is a site here already. To put the backup in its place, add --replace."
                )
            if restoring.is_in_use():
                raise click.ClickException("The site is running. Stop it and its workers first.")
            click.echo(f"The site that was here is backed up in {back_up_before('restore')}.")
        restoring.restore(file, manifest, progress)
        migrate()
    release(Job.objects.all(), blameless=True)
    click.echo(f"Restored the site as it was at {manifest.made_at:%Y-%m-%d %H:%M} UTC. {manifest}")


def _may_be_replaced(file: Path) -> bool:
    from annotate.backups.manifest import MANIFEST

    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()
    return file.is_file() and not file.stat().st_size
