"""A brat collection's files belong together: each .ann with its .txt, and all with the nearest annotation.conf."""

from pathlib import PurePosixPath

from eventx.formats.archives import on_disk
from eventx.formats.brat.conf import read_conf
from eventx.formats.contexts import Reading
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.schema import Schema


def pair_up(sources: list[Source], reading: Reading) -> list[Source]:
    """Returns those that are still to be read on their own."""
    by_path = {PurePosixPath(source.name.lower()): source for source in sources}
    confs: dict[PurePosixPath, Schema] = {}
    used: set[PurePosixPath] = set()
    for path, source in by_path.items():
        if path.name == "annotation.conf":
            used |= {path, visual_path := path.with_name("visual.conf")}
            visual = by_path.get(visual_path)
            try:
                confs[path.parent] = read_conf(source.read_text(), visual.read_text() if visual else "")
            except UnreadableError as error:
                reading.report.fault(Place(source.name), error.message)
    reading.declared += confs.values()
    by_name = {source.name: source for source in sources}
    for source in (own for own in sources if own.suffix == ".ann"):
        path = PurePosixPath(source.name.lower())
        used.add(text := path.with_suffix(".txt"))
        source.partner = by_name.get(source.name[:-3] + "txt") or by_path.get(text) or _text_on_disk(source)
        source.conf = next((confs[folder] for folder in path.parents if folder in confs), None)
    return [source for source in sources if PurePosixPath(source.name.lower()) not in used]


def _text_on_disk(annotation: Source) -> Source | None:
    file = annotation.path and annotation.path.with_suffix(".txt")
    return on_disk(file, annotation.name) if file and file.is_file() else None
