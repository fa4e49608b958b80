"""What the subcommands share: their common options, progress bars and reports."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from eventx.document import Document
from eventx.formats.contexts import Reading
from eventx.formats.reading import read_records
from eventx.formats.report import Report
from eventx.messages import Message, Progress

Command = Callable[..., None]

EXISTING_PATH = click.Path(exists=True, path_type=Path)
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=EXISTING_PATH)


def output_option(description: str) -> Callable[[Command], Command]:
    return click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help=description)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, on standard error."""
    bars: dict[Message, tqdm[Any]] = {}

    def progress(stage: Message, done: int, total: int, **figures: float) -> None:
        if stage not in bars:
            for finished in bars.values():
                finished.close()
            bars.clear()
            bars[stage] = tqdm(desc=stage.en, total=total, bar_format=BAR if total else "{desc}", mininterval=0.5)
        if "dev_f1" in figures:
            bars[stage].set_postfix_str(f"dev F1 {figures['dev_f1']:.1f}", refresh=False)
        bars[stage].update(done - bars[stage].n)

    try:
        yield progress
    finally:
        for bar in bars.values():
            bar.close()


def protect_input(paths: Iterable[Path], output: Path) -> None:
    if output.is_file() and any(output.resolve().is_relative_to(path.resolve()) for path in paths):
        raise click.ClickException(f"The output would replace {output}, which is part of the input. Name another file.")


def read_all(path: Path, progress: Progress, report: Report) -> list[Document]:
    return [record.document() for record in read_records([path], Reading(report=report), progress)]


def print_report(lines: Iterable[Message]) -> None:
    for line in lines:
        click.echo(line.en, err=True)
