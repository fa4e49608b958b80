"""Moving documents into and out of the site's projects."""

from pathlib import Path

import click

from eventx.messages import Message
from eventx_site.commands import terminal


@click.command("import")
@click.argument("project")
@terminal.paths_argument
@click.option(
    "--split",
    type=click.Choice(["train", "dev", "evaluation"]),
    help="Put all these documents in one split. Otherwise a hash of each text decides.",
)
@click.option("--add-labels", is_flag=True, help="Add labels that the project's schema lacks, rather than refuse them.")
def import_(project: str, paths: tuple[Path, ...], split: str | None, add_labels: bool) -> None:
    """Import documents into PROJECT, which is created if need be.

    Labels arrive as gold. If any file is bad, nothing is imported.
    """
    from eventx_site.startup import set_up

    set_up()
    from annotate.models import Project
    from annotate.services.command_import import import_now

    is_new = not Project.objects.filter(name=project).exists()

    with terminal.progress_bars() as progress:
        job = import_now(name=project, paths=paths, split=split, add_labels=add_labels, progress=progress)
    terminal.print_report(Message(**line) for line in job.report)
    if job.state != job.State.DONE:
        raise click.ClickException(job.summary["en"] if job.summary else "The import was cancelled.")
    if is_new:
        click.echo(f"Created the project {project}.")
    click.echo(Message(**job.summary or {}))


@click.command()
@click.argument("project")
@terminal.format_option
@terminal.format_output_option
def export(project: str, format_name: str, output: Path) -> None:
    """Export the gold of PROJECT, and list what the format cannot hold."""
    from eventx_site.startup import set_up

    set_up()
    from annotate.jobs.exporting import write_gold
    from annotate.models import Project
    from annotate.services.files import require_gold

    if not (found := Project.objects.filter(name=project).first()):
        names = ", ".join(Project.objects.values_list("name", flat=True)) or "none"
        raise click.ClickException(f"There is no project called {project}. Projects: {names}.")
    require_gold(found)
    with terminal.progress_bars() as progress:
        summary, report = write_gold(found, format_name, output, progress)
    terminal.print_report(report)
    click.echo(summary)
