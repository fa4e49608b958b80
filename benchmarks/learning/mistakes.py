"""How many of the likeliest mistakes are ones that were planted."""

import random
from collections.abc import Iterator, Sequence

from benchmarks.figures import Figure
from eventx.corrections import claim_of
from eventx.document import Document
from eventx.items import Item, assemble, flatten
from eventx.schema import Schema
from modeling.mistakes import likely_mistakes

SHARE_CORRUPTED = 0.05
LOOKED_AT = 50


def measure(gold: Sequence[Document], schema: Schema, seed: int) -> Iterator[Figure]:
    chooser, corrupted, planted = random.Random(seed), [], set()
    for document in gold:
        items = flatten(document)
        spans = [item for item in items if not item.is_link]
        chosen = {item.id for item in items if chooser.random() < SHARE_CORRUPTED}
        changed = {
            item.id: _corrupt(item, spans, len(document.text), schema, chooser) if item.id in chosen else item
            for item in items
        }
        corrupted.append(assemble(document, changed.values(), document.layers))
        planted |= {(document.id, claim_of(changed[item.id], changed)) for item in items if changed[item.id] != item}
    found = likely_mistakes(corrupted, schema, LOOKED_AT)
    claims = {(own.id, claim_of(doubt.item, {item.id: item for item in flatten(own)})) for own, doubt in found}
    yield Figure("likely mistakes: planted in all", len(planted))
    yield Figure(
        f"likely mistakes: planted ones among the first {LOOKED_AT}", len(claims & planted), at_least=LOOKED_AT / 2
    )


def _corrupt(item: Item, spans: Sequence[Item], length: int, schema: Schema, chooser: random.Random) -> Item:
    """Half get another label. Of the rest, a span has an end moved by one character, and a link goes to a neighbour."""
    if chooser.random() < 0.5:
        others = [label.id for label in schema.labels(item.kind) if label.id != item.type]
        return item.model_copy(update={"type": chooser.choice(others)})
    if item.start is not None and item.end is not None:
        moves = [(item.start + a, item.end + b) for a, b in ((-1, 0), (1, 0), (0, -1), (0, 1))]
        start, end = chooser.choice([(start, end) for start, end in moves if 0 <= start < end <= length])
        return item.model_copy(update={"start": start, "end": end})
    target = next(span for span in spans if span.id == item.target)
    rivals = [span for span in spans if span.kind == target.kind and span.id not in (item.source, item.target)]
    nearest = min(rivals, key=lambda span: abs((span.start or 0) - (target.start or 0)), default=target)
    return item.model_copy(update={"target": nearest.id})
