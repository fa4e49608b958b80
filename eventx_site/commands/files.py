"""Commands on files alone."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from eventx import scoring
from eventx.formats.contexts import Reading, ReadOptions
from eventx.formats.reading import read_records
from eventx.formats.report import Report
from eventx.formats.writing import write_records
from eventx.messages import no_progress
from eventx.schema_inference import infer_schema
from eventx_site.commands import options, terminal


@click.command()
@terminal.paths_argument
@options.writing
@options.reading
@click.option(
    "--predictions",
    "prefers_predictions",
    is_flag=True,
    help="Where a file has both, take those and not people's labels.",
)
def convert(paths: tuple[Path, ...], format_name: str, output: Path, **given: Any) -> None:
    """Write documents in another format. Needs no database.

    Oddities in the input, and what the format cannot hold, are listed. If any input is bad, nothing is written.
    """
    terminal.protect_input(paths, output)
    writing, reading = options.take_writing(given), Reading(ReadOptions(**options.with_labels(given)))
    with terminal.progress_bars() as progress:
        written = write_records(
            read_records(paths, reading, progress), format_name, output, writing, lambda: reading.declared
        )
    terminal.print_report([*reading.report.lines(), *written.lines()])


@click.command()
@click.argument("gold", type=terminal.EXISTING_PATH)
@click.argument("predicted", type=terminal.EXISTING_PATH)
def evaluate(gold: Path, predicted: Path) -> None:
    """Score PREDICTED against GOLD. Needs no database.

    Prints strict precision, recall and F1 in percent, as JSON. Documents pair up by id.
    """
    wanted, found = (terminal.read_all(path, no_progress, Report()) for path in (gold, predicted))
    for path, documents in ((gold, wanted), (predicted, found)):
        [(commonest, count)] = Counter(document.id for document in documents).most_common(1)
        if count > 1:
            raise click.ClickException(
                f"{path} has {count} documents with the id {commonest}, so they cannot be paired."
            )
    if not any(document.layers for document in wanted):
        raise click.ClickException(f"{gold} has no labels to score against.")
    if unpaired := {document.id for document in wanted} - {document.id for document in found}:
        click.echo(f"Gold documents with no prediction, counted as all missed: {len(unpaired)}.", err=True)
    scores = scoring.score(wanted, found, infer_schema([*wanted, *found]))
    click.echo(json.dumps({measure: score.model_dump() for measure, score in scores.items()}, indent=1))
