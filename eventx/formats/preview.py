"""What an import would do, from the first documents of its files."""

from collections.abc import Iterable, Iterator
from itertools import islice

from pydantic import BaseModel, Field

from eventx.formats.contexts import Reading
from eventx.formats.record import Record
from eventx.formats.report import BadInputError
from eventx.items import LAYER_OF, Kind
from eventx.messages import Message

DOCUMENTS_READ = 2_000
DOCUMENTS_SHOWN = 5
CHARACTERS_SHOWN = 160
LINES_SHOWN = 50


class ShownSpan(BaseModel):
    start: int
    end: int
    label: str


class ShownDocument(BaseModel):
    name: str
    opening: str
    spans: list[ShownSpan]
    meta: dict[str, str]


class FoundLabel(BaseModel):
    kind: Kind
    name: str
    count: int
    target: str = Field(description="What it would become, as `KIND:ID`. Blank if it would be left out.")
    is_new: bool = Field(description="The schema lacks that.")


class Preview(BaseModel):
    formats: list[str]
    documents: int
    is_whole: bool = Field(description="False if only the first documents were read.")
    labelled: int
    duplicates: int
    first: list[ShownDocument]
    columns: list[str]
    text_column: str
    labels: list[FoundLabel]
    has_schema: bool = Field(description="The files bring a schema of their own.")
    fault_count: int
    faults: list[Message]
    notes: list[Message]


def take_sample(records: Iterator[Record], reading: Reading) -> list[Record]:
    """Faults stay in the report."""
    sample: list[Record] = []
    try:
        sample.extend(islice(records, DOCUMENTS_READ + 1))
    except BadInputError as error:
        reading.report.faults, reading.report.fault_count = error.faults, max(reading.report.fault_count, 1)
    return sample


def preview(sample: list[Record], reading: Reading, known_texts: Iterable[str] = ()) -> Preview:
    read, report = sample[:DOCUMENTS_READ], reading.report
    targets = sorted(reading.label_targets.items(), key=lambda own: list(LAYER_OF).index(own[0][0]))
    return Preview(
        formats=list(reading.formats),
        documents=len(read),
        is_whole=len(sample) == len(read),
        labelled=sum(bool(record.layers) for record in read),
        duplicates=len(read) - len({record.text for record in read}.difference(known_texts)),
        first=list(map(_shown, read[:DOCUMENTS_SHOWN])),
        columns=reading.columns,
        text_column=reading.text_column,
        labels=[
            FoundLabel(
                kind=label[0],
                name=label[1],
                count=reading.label_counts[label],
                target=":".join(target or ()),
                is_new=bool(target and not reading.schema.label(*target)),
            )
            for label, target in targets
        ],
        has_schema=bool(reading.declared),
        fault_count=report.fault_count,
        faults=report.faults[:LINES_SHOWN],
        notes=report.oddities()[:LINES_SHOWN],
    )


def _shown(record: Record) -> ShownDocument:
    spans = [
        ShownSpan(start=item["start"], end=item["end"], label=f"{item['kind']}:{item['type']}")
        for item in record.items
        if "end" in item and item["end"] <= CHARACTERS_SHOWN
    ]
    meta = {key: str(value)[:CHARACTERS_SHOWN] for key, value in islice(record.meta.items(), 8)}
    return ShownDocument(name=record.id, opening=record.text[:CHARACTERS_SHOWN], spans=spans, meta=meta)
