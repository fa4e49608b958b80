"""The options of reading and writing, which several commands take."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import click

from eventx.formats.contexts import WriteOptions
from eventx.formats.writing import FORMATS
from eventx.items import LAYER_OF
from eventx_site.commands.terminal import Command, output_option


def _all(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _parse_shares(context: click.Context, option: click.Parameter, written: str | None) -> tuple[float, ...] | None:
    if written is None:
        return None
    parts = re.split(r"[/,:，：]", written.replace("%", "").replace(" ", ""))
    if (
        len(parts) != 3
        or not all(re.fullmatch(r"\d{1,9}(\.\d+)?", part) for part in parts)
        or not any(map(float, parts))
    ):
        raise click.BadParameter(f"{written} is not three shares, such as 80/10/10.")
    return tuple(map(float, parts))


reading = _all(
    click.option("--text-column", default="", metavar="NAME", help="The column or JSON key that has the text."),
    click.option("--by-line", is_flag=True, help="Take each line of plain text as a document."),
    click.option(
        "--triggers",
        multiple=True,
        metavar="LABEL,...",
        help="Labels whose spans are triggers; their links become arguments.",
    ),
    click.option(
        "--map",
        "mappings",
        multiple=True,
        metavar="OLD=NEW",
        help="Rename a label, or with no NEW leave it out; may be repeated.",
    ),
    click.option(
        "--skip-bad", is_flag=True, help="Skip and list the records that have faults, rather than refuse everything."
    ),
)
writing = _all(
    click.option(
        "--to",
        "format_name",
        required=True,
        type=click.Choice(list(FORMATS), case_sensitive=False),
        help="The format to write.",
    ),
    output_option("The file to write. For cec, brat or --split: a new folder, or a name that ends in .zip."),
    click.option(
        "--split",
        "shares",
        metavar="TRAIN/DEV/TEST",
        callback=_parse_shares,
        help="Split by document, in these shares.",
    ),
    click.option("--seed", default=0, show_default=True, help="The same seed and texts give the same split."),
    click.option(
        "--scheme",
        type=click.Choice(["bio", "bmes", "bioes"], case_sensitive=False),
        default="bio",
        show_default=True,
        help="For bio.",
    ),
    click.option("--by-token", is_flag=True, help="For bio: a row holds a word where the script has spaces."),
    click.option(
        "--separator", type=click.Choice(["tab", "space"]), default="tab", show_default=True, help="For bio and cent."
    ),
    click.option("--several-columns", is_flag=True, help="For bio: triggers and mentions have a column each."),
)


def take_writing(given: dict[str, Any]) -> WriteOptions:
    """Takes them out of a command's arguments."""
    return WriteOptions(**{key: given.pop(key) for key in WriteOptions.model_fields})


def with_labels(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with --triggers and --map as the `labels` of `ReadOptions`."""
    labels = dict(_mappings(given.pop("mappings")))
    for name in (
        name.strip() for listed in given.pop("triggers") for name in re.split("[,，]", listed) if name.strip()
    ):
        labels[f"mention:{name}"] = "event:" + labels.get(f"mention:{name}", f":{name}").partition(":")[2]
    return given | {"labels": labels}


def _mappings(written: Iterable[str]) -> Iterable[tuple[str, str]]:
    for mapping in written:
        old, equals, new = mapping.partition("=")
        if not equals or not old:
            raise click.BadParameter(f"{mapping} is not of the form OLD=NEW.", param_hint="--map")
        yield from ((f"{kind}:{old}", new and f"{kind}:{new}") for kind in LAYER_OF)
