"""Training and predicting with no database."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from eventx.document import Document
from eventx.formats.contexts import Reading
from eventx.formats.reading import read_records
from eventx.formats.report import Report
from eventx.formats.writing import write_documents
from eventx.messages import Message
from eventx.schema_inference import infer_schema
from eventx.scoring import score
from eventx_site.commands import terminal
from modeling import load_model, train_model
from modeling.manifest import MANIFEST_FILE
from modeling.registry import DEFAULT_MODEL, MODELS, describe_settings, parse_settings

PREDICTING = Message("Predicting", "正在预测")


def _settings_help() -> str:
    lines = []
    for name in MODELS:
        lines += ["", "\b", f"Settings of {name}:"]  # \b keeps click from rewrapping them
        for own in describe_settings(name):
            lines += [f"  {own.name}={own.default}".rstrip("="), f"      {own.description}"]
    return "\n".join(lines)


def _parse_assignments(
    context: click.Context, option: click.Parameter, assignments: tuple[str, ...]
) -> dict[str, object]:
    values: dict[str, object] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise click.BadParameter(f"{assignment} is not of the form KEY=VALUE.")
        values[key] = value
    return values


@click.command(epilog=_settings_help())
@click.argument("path", type=terminal.EXISTING_PATH)
@click.option(
    "--dev",
    type=terminal.EXISTING_PATH,
    help="Labelled documents for calibration and thresholds, kept out of training.",
)
@click.option(
    "--model",
    "name",
    type=click.Choice(list(MODELS)),
    default=DEFAULT_MODEL,
    show_default=True,
    help="The model to train.",
)
@click.option(
    "--unlabelled", type=terminal.EXISTING_PATH, help="Text for size=small to learn from, by way of a teacher."
)
@terminal.output_option("The folder to save the model in.")
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_assignments,
    help="Change a setting; may be repeated.",
)
def train(
    path: Path, dev: Path | None, unlabelled: Path | None, name: str, output: Path, settings: dict[str, object]
) -> None:
    """Train a model on the labelled documents in PATH. Needs no database."""
    is_small = parse_settings(name, settings).learns_from_unlabelled
    if unlabelled and not is_small:
        raise click.ClickException("Only joint with --set size=small learns from --unlabelled text.")
    if output.exists() and not (output / MANIFEST_FILE).exists() and (output.is_file() or any(output.iterdir())):
        raise click.ClickException(f"{output} holds something other than a model. Name a new folder.")
    if (
        not os.access(nearest := next(own for own in (output, *output.absolute().parents) if own.exists()), os.W_OK)
        or nearest.is_file()
    ):
        raise click.ClickException(
            f"The model could not be saved in {output}, since {nearest} is no folder that you can write to."
        )
    report = Report()
    with terminal.progress_bars() as progress:
        documents = terminal.read_all(path, progress, report)
        held_out = terminal.read_all(dev, progress, report) if dev else []
        schema = infer_schema([*documents, *held_out])
        pool = (
            [document.unlabelled() for document in terminal.read_all(unlabelled, progress, report)]
            if unlabelled
            else []
        )
        model = train_model(name, documents + pool, held_out, schema=schema, settings=settings, progress=progress)
    model.save(output)
    terminal.print_report(report.lines())
    click.echo(f"Saved in {output}. It predicts: {', '.join(model.layers)}.")
    if is_small and not pool and all(document.layers for document in documents):
        click.echo("It learned from the gold alone. With --unlabelled text, the small size is more accurate.")
    if scores := score(
        held_out, model.predict(held_out, given_spans=not model.finds_spans), schema, MODELS[name].gives
    ):
        figures = ", ".join(f"{measure} {own.f1}" for measure, own in scores.items())
        click.echo(f"F1 on dev{'' if model.finds_spans else ', given its spans'}: {figures}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("path", type=terminal.EXISTING_PATH)
@terminal.output_option("The JSON Lines file to write.")
@click.option(
    "--given",
    type=click.Choice(["spans"]),
    help="Keep the input's triggers and mentions, and predict only their links.",
)
def predict(folder: Path, path: Path, output: Path, given: str | None) -> None:
    """Annotate the documents in PATH with the model in DIR. Needs no database.

    The input's own labels are ignored, unless --given keeps them.
    """
    terminal.protect_input([path], output)
    report = Report()
    with terminal.progress_bars() as progress:
        # Reading is quick, so a first pass finds any bad file before the slow work starts.
        total = sum(1 for _ in read_records([path], Reading(report=report), progress))
        model = load_model(folder)

        def predictions() -> Iterator[Document]:
            documents = (record.document() for record in read_records([path], Reading()))
            for done, document in enumerate(model.predict(documents, given_spans=bool(given), progress=progress), 1):
                progress(PREDICTING, done, total)
                yield document

        write_documents(predictions(), "jsonl", output)
    terminal.print_report(report.lines())
