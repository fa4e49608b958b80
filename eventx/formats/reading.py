"""Read paths in any format, and check each document in the same way."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from pkgutil import resolve_name

from pydantic_core import to_json

from eventx.document import Document
from eventx.formats.archives import open_sources
from eventx.formats.brat.collection import pair_up
from eventx.formats.contexts import Reading, ReadOptions
from eventx.formats.labels import LabelMapper
from eventx.formats.record import Record
from eventx.formats.report import BadInputError, Place, Report, UnreadableError
from eventx.formats.sources import Source
from eventx.formats.tables import csv
from eventx.formats.tags import bio, cent
from eventx.formats.tags.rows import sample_rows
from eventx.integrity import has_nul, item_faults, text_faults
from eventx.messages import Message, Progress, no_progress
from eventx.repeats import without_repeats

Reader = Callable[[Source, Reading], Iterator[Record]]

# By name, so that a format's libraries load only when it is met.
READERS = {
    "json": "json.dialects",
    "cec": "cec.reader",
    "brat": "brat.reader",
    "bio": "tags.bio",
    "cent": "tags.cent",
    "csv": "tables.csv",
    "xlsx": "tables.xlsx",
    "docx": "docx",
    "text": "plain",
}
FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".bio", ".bmes", ".bioes", ".iob", ".conll"), "bio"),
    **dict.fromkeys((".txt", ".text", ".train", ".dev", ".test"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **{".xml": "cec", ".ann": "brat", ".cent": "cent", ".docx": "docx"},
}
NEWER_SUFFIX = {
    ".xls": ".xlsx",
    ".et": ".xlsx",
    ".ods": ".xlsx",
    ".doc": ".docx",
    ".wps": ".docx",
    ".rar": ".zip",
    ".7z": ".zip",
}

READING = Message("Reading files", "正在读取文件")
NO_DOCUMENTS = Message("No documents were found.", "没有找到任何文档。")


def read_documents(*paths: str | Path, report: Report | None = None, **options: object) -> list[Document]:
    """`options` are those of `ReadOptions`."""
    reading = Reading(ReadOptions.model_validate(options), report=report or Report())
    return [record.document() for record in read_records(map(Path, paths), reading)]


def read_records(
    paths: Iterable[Path], reading: Reading, progress: Progress = no_progress, shown_from: Path | None = None
) -> Iterator[Record]:
    """Yields the sound documents, and after the last one raises `BadInputError` if any was not."""
    report, mapper, count = reading.report, LabelMapper(reading), 0
    with open_sources(paths, report, shown_from) as found:
        sources = pair_up(found, reading)
        done, total = 0, sum(source.size for source in sources)
        for source in sources:
            for record in _records(source, reading):
                progress(READING, done + source.position, total)
                if _make_sound(record, mapper, report):
                    count += 1
                    yield record
            done += source.size
        progress(READING, total, total)
    report.raise_faults()
    if not count and not reading.declared:
        raise BadInputError([NO_DOCUMENTS, *report.lines()[:10]])


def _records(source: Source, reading: Reading) -> Iterator[Record]:
    try:
        if not (name := _format_of(source, reading)):
            return
        reader: Reader = resolve_name(f"eventx.formats.{READERS[name]}:read")
        for record in reader(source, reading):
            reading.formats.update([name] * (name != "json"))
            yield record
    except UnreadableError as error:
        reading.report.fault(Place(source.name, error.line), error.message)


def _format_of(source: Source, reading: Reading) -> str | None:
    """Where a suffix leaves it open, the content decides."""
    name = FORMAT_OF_SUFFIX.get(source.suffix)
    if name is None:
        newer = NEWER_SUFFIX.get(source.suffix)
        remedy = Message(f"; save it as {newer}", f"，请另存为 {newer}") if newer else Message("", "")
        cause = Message("files of this type are not read", "不能读取这类文件") + remedy
        if source.named_by_user:
            raise UnreadableError(cause)
        reading.report.note(Place(source.name), Message("skipped: ", "已跳过：") + cause)
    elif name in ("text", "bio", "csv") and not reading.options.by_line:
        opening = source.opening()
        rows = sample_rows(opening)
        if name != "csv" or source.suffix == ".tsv":
            name = "cent" if cent.recognises(rows) else "bio" if bio.recognises(rows) else name
        if name == "text" and opening.lstrip().startswith(('{"', '[{"')):
            return "json"
        if name == "text" and csv.recognises(opening, reading.options.text_column):
            return "csv"
    return name


def _make_sound(record: Record, mapper: LabelMapper, report: Report) -> bool:
    faults = [*text_faults(record.text), *item_faults(record.text, record.items)]
    if _has_nul(record):
        faults.append(Message("it holds a NUL character, which is not text", "含有空字符（NUL），不是文本"))
    try:
        if not faults:
            mapper.apply(record)
    except UnreadableError as error:
        faults.append(error.message)
    for fault in faults:
        report.fault(record.place, fault)
    if not faults and (merged := len(record.items) - len(distinct := without_repeats(record.items))):
        report.note(
            record.place, Message(f"items listed twice were merged ({merged})", f"重复的标注已合并（{merged} 处）")
        )
        record.items = distinct
    return not faults


def _has_nul(record: Record) -> bool:
    names = "".join(
        [record.id, record.text, *map(itemgetter("id"), record.items), *map(itemgetter("type"), record.items)]
    )
    with_more = [item for item in record.items if "attributes" in item or "details" in item]
    return "\0" in names or has_nul(to_json((record.details, with_more)))
