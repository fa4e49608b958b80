"""Moving documents into and out of the site's projects."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from eventx.messages import Message
from eventx.splits import Split
from eventx_site.commands import options, terminal

if TYPE_CHECKING:
    from annotate.models import Project
    from eventx.formats.contexts import WriteOptions
    from eventx.formats.preview import Preview

SPLITS = click.Choice([split.value for split in Split])


@click.command("import")
@click.argument("project")
@terminal.paths_argument
@click.option(
    "--as",
    "labels_as",
    type=click.Choice(["gold", "draft", "suggestions"]),
    default="gold",
    show_default=True,
    help="What the labels become.",
)
@click.option("--annotator", default="", metavar="USER", help="With --as draft: the member whose drafts they become.")
@click.option(
    "--split", type=SPLITS, help="Put all these documents in one split. Otherwise a hash of each text decides."
)
@click.option("--add-labels", is_flag=True, help="Add labels that the project's schema lacks, rather than refuse them.")
@click.option(
    "--preview", "is_preview", is_flag=True, help="Import nothing; show the format, the columns and the labels."
)
@options.reading
def import_(project: str, paths: tuple[Path, ...], is_preview: bool, **given: Any) -> None:
    """Import documents, or a schema, into PROJECT, which is created if need be.

    If any record is bad, nothing is imported.
    """
    from eventx_site.startup import set_up

    set_up()
    from annotate.import_options import ImportOptions
    from annotate.jobs.previewing import preview_paths
    from annotate.models import Project
    from annotate.services.command_import import import_now

    existing, wanted = Project.objects.filter(name=project).first(), ImportOptions(**options.with_labels(given))
    if is_preview:
        with terminal.progress_bars() as progress:
            found = preview_paths(existing, paths, wanted, progress)
        _print_preview(found)
        return
    with terminal.progress_bars() as progress:
        job = import_now(name=project, paths=paths, options=wanted, progress=progress)
    terminal.print_report(Message(**line) for line in job.report)
    if job.state != job.State.DONE:
        remedies = " See --skip-bad, --add-labels and --map." if job.report else ""
        raise click.ClickException((job.summary["en"] if job.summary else "The import was cancelled.") + remedies)
    if not existing:
        click.echo(f"Created the project {project}.")
    click.echo(Message(**job.summary or {}))


@click.command()
@click.argument("project")
@options.writing
@click.option("--only", "split", type=SPLITS, help="Only the project's own split of this name.")
@click.option("--search", default="", help="Only documents with this in their name or text.")
@click.option("--label", default="", help="Only documents that use this label.")
@click.option("--annotator", default="", metavar="USER", help="Only documents that this person finished.")
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d", "%Y/%m/%d"]), help="Only documents finished on this day or later."
)
@click.option("--with-unlabelled", is_flag=True, help="Also the documents that are not gold, as bare texts.")
@click.option("--release", metavar="NAME", help="Not today's gold but this release, as a zip with its data card.")
def export(project: str, format_name: str, output: Path, release: str | None, **given: Any) -> None:
    """Export the gold of PROJECT, and list what the format cannot hold."""
    found = _project(project)
    from annotate.export_filter import ExportFilter
    from annotate.jobs.exporting import write_gold
    from annotate.services import audit
    from annotate.services.files import describe_export, require_gold

    writing, wanted = options.take_writing(given), ExportFilter(**given)
    if release is not None:
        if wanted != ExportFilter():
            raise click.UsageError("A release is exported whole, so it takes no filter.")
        _export_release(found, release, format_name, writing, output)
        return
    if not wanted.with_unlabelled:
        require_gold(found)
    with terminal.progress_bars() as progress:
        summary, report = write_gold(found, format_name, output, wanted, writing, progress)
    audit.record(found, None, describe_export(format_name, wanted))
    terminal.print_report(report)
    click.echo(summary)


def _export_release(project: "Project", name: str, format_name: str, writing: "WriteOptions", output: Path) -> None:
    from annotate.jobs.releases.packing import pack
    from annotate.jobs.stored_files import fetch
    from annotate.services import audit
    from annotate.services.releases import describe_download

    if not (release := project.releases.filter(name=name).first()):
        names = ", ".join(project.releases.values_list("name", flat=True)) or "none"
        raise click.ClickException(f"There is no release called {name}. Releases: {names}.")
    if output.suffix.lower() != ".zip":
        raise click.UsageError("A release is a zip of several files, so the output must end in .zip.")
    with terminal.progress_bars() as progress:
        packed = pack(release, format_name, writing, progress)
    fetch(packed.file, output)
    audit.record(project, None, describe_download(release, format_name))
    terminal.print_report(Message(**line) for line in packed.report)
    click.echo(f"Exported {name} as {format_name}. SHA-256: {packed.sha256}")


@click.command()
@click.argument("project")
def schema(project: str) -> None:
    """Print the schema of PROJECT as JSON, which `eventx import` reads."""
    from eventx.formats.schemas import write_schema

    click.echo(write_schema(_project(project).schema()), nl=False)


def _project(name: str) -> "Project":
    from eventx_site.startup import set_up

    set_up()
    from annotate.models import Project

    projects = Project.objects.filter(deleted_at=None)
    if not (found := projects.filter(name=name).first()):
        names = ", ".join(projects.values_list("name", flat=True)) or "none"
        raise click.ClickException(f"There is no project called {name}. Projects: {names}.")
    return found


def _print_preview(found: "Preview") -> None:
    count = f"{found.documents:,}" if found.is_whole else f"the first {found.documents:,} of more"
    click.echo(f"Format: {', '.join(found.formats) or 'none'}. Documents: {count}.")
    click.echo(f"With labels: {found.labelled:,}. Duplicates: {found.duplicates:,}. Faults: {found.fault_count:,}.")
    if found.columns:
        click.echo(f"Columns: {', '.join(found.columns)}. The text is in {found.text_column}.")
    for label in found.labels:
        fate = (label.target or "left out") + (" (new)" if label.is_new else "")
        click.echo(f"  {label.kind}:{label.name} ({label.count:,}) -> {fate}")
    for document in found.first:
        click.echo(f"{document.name}: {' '.join(document.opening.split())[:60]}")
    terminal.print_report([*found.faults, *found.notes])
