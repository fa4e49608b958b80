"""Commands on files alone."""

import json
from collections import Counter
from pathlib import Path

import click

from eventx import scoring
from eventx.formats.reading import read_records
from eventx.formats.report import Report
from eventx.formats.writing import write_documents
from eventx.messages import no_progress
from eventx.schema_inference import infer_schema
from eventx_site.commands import terminal


@click.command()
@terminal.paths_argument
@terminal.format_option
@terminal.format_output_option
def convert(paths: tuple[Path, ...], format_name: str, output: Path) -> None:
    """Write documents in another format. Needs no database.

    Oddities in the input, and what the format cannot hold, are listed. If any input is bad, nothing is written.
    """
    terminal.protect_input(paths, output)
    reading = Report()
    with terminal.progress_bars() as progress:
        documents = (record.document for record in read_records(paths, reading, progress))
        writing = write_documents(documents, format_name, output)
    terminal.print_report([*reading.lines(), *writing.lines()])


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
