"""Read paths in any format, and check each document in the same way."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from eventx.document import Document
from eventx.formats import bio, jsonl, plain
from eventx.formats.cec import reader as cec
from eventx.formats.repeats import merge_repeats
from eventx.formats.report import BadInputError, Place, Record, Report
from eventx.formats.sources import Source, open_sources
from eventx.integrity import has_nul, item_faults, text_faults
from eventx.messages import EventXError, Message, Progress, no_progress

Reader = Callable[[Source, str, Report], Iterator[Record]]

READERS: dict[str, Reader] = {
    ".xml": cec.read,
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), jsonl.read),
    **dict.fromkeys((".bio", ".bmes", ".bioes", ".conll"), bio.read),
}
TEXT_SUFFIXES = (".txt", ".text", ".train", ".dev", ".test")
READING = Message("Reading files", "正在读取文件")
UNKNOWN_FORMAT = Message(
    "only .xml (CEC), .jsonl, .bio and .txt files are read", "只能读取 .xml（CEC）、.jsonl、.bio 和 .txt 文件"
)


def read_records(
    paths: Iterable[Path], report: Report, progress: Progress = no_progress, shown_from: Path | None = None
) -> Iterator[Record]:
    """Yields the sound documents, and after the last one raises `BadInputError` if any was not."""
    count = 0
    with open_sources(paths, report, shown_from) as sources:
        done, total = 0, sum(source.size for source in sources)
        for source in sources:
            text = _text(source, report)
            lines = text.count("\n") + 1 if text else 1
            for record in _reader(source, text)(source, text, report) if text is not None else ():
                progress(READING, done + source.size * min(record.place.line or 0, lines) // lines, total)
                if _is_sound(record, report):
                    count += 1
                    yield merge_repeats(record, report)
            done += source.size
        progress(READING, total, total)
    report.raise_faults()
    if not count:
        raise BadInputError([Message("No documents were found.", "没有找到任何文档。"), *report.lines()[:10]])


def read_documents(*paths: str | Path, report: Report | None = None) -> list[Document]:
    return [record.document for record in read_records(map(Path, paths), report or Report())]


def _text(source: Source, report: Report) -> str | None:
    if source.suffix not in (*READERS, *TEXT_SUFFIXES):
        if source.named_by_user:
            report.fault(Place(source.name), UNKNOWN_FORMAT)
        else:
            report.note(Place(source.name), Message("skipped: ", "已跳过：") + UNKNOWN_FORMAT)
        return None
    try:
        return source.read_text()
    except EventXError as error:
        report.fault(Place(source.name), error.message)
        return None


def _reader(source: Source, text: str) -> Reader:
    return READERS.get(source.suffix) or (bio.read if bio.looks_like_bio(text) else plain.read)


def _is_sound(record: Record, report: Report) -> bool:
    document = record.document
    faults = [*text_faults(document.text), *item_faults(document.text, record.items)]
    if has_nul(document.model_dump_json()):
        faults.append(Message("it holds a NUL character, which is not text", "含有空字符（NUL），不是文本"))
    for fault in faults:
        report.fault(record.place, fault)
    return not faults
