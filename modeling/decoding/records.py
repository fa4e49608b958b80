"""From the scores of keys and cells to events with no trigger."""

from collections.abc import Iterator

import torch

from eventx.items import Item
from modeling.decoding.links import Link, Linker
from modeling.decoding.thresholds import Thresholds
from modeling.heads.layout import Entities
from modeling.heads.records import RecordScorer

# The likeliest record of a document is nearly always worth having.
FIRST_RECORD_DISCOUNT = 0.5


def find_records(scorer: RecordScorer, linker: Linker, thresholds: Thresholds) -> Iterator[Item]:
    reading, calibration, labels = linker.reading, linker.calibration, linker.heads.labels
    entities = Entities.of(reading.spans, reading.layout)
    if not entities.first_mentions:
        return
    vectors, rows = scorer.read(reading.vectors, entities), reading.spans.rows_by_id()
    # A record is only as likely as its key, and a cell as its filler. Words are as likely as their best mention.
    of_mentions = torch.tensor([linker.chance_of(reading.spans.items[row][0]) for row in entities.rows.tolist()])
    of_entities = torch.zeros(len(vectors)).scatter_reduce(0, entities.numbers, of_mentions.float(), "amax")
    keys = calibration.chances("key", scorer.score_keys(vectors)) * of_entities[:, None]
    limits = torch.where(keys == keys.max(), FIRST_RECORD_DISCOUNT * thresholds.record, thresholds.record)
    event_types, roles = labels.names("event"), labels.names("argument")
    for record in (keys > limits).nonzero():  # one at a time, since each is set against every mention
        key, number = record.tolist()
        cells = calibration.chances("cell", scorer.score_cells(vectors, record[None], entities, reading))[0].T
        key_id = entities.first_mentions[key].id
        event = Item(
            id=f"{key_id}@{event_types[number]}",
            kind="event",
            type=event_types[number],
            confidence=round(float(keys[key, number]), 3),
        )
        yield event
        filled = cells * of_entities
        is_best = filled == filled.amax(1, keepdim=True)
        for role, entity in (is_best & (filled > thresholds.argument)).nonzero().tolist():
            target = rows[entities.first_mentions[entity].id]
            yield linker.item(Link("argument", roles[role], rows[key_id], target, float(cells[role, entity])), event)
