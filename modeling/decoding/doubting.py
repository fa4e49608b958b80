"""Weigh gold items against what the model would put in their place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch

from eventx.items import Item, Kind
from eventx.suggestions import Doubt
from modeling.decoding.links import Linker
from modeling.heads.calibration import Calibration
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.spans import SpanScores

# A model that has no rival to offer has more often never met the word, or a link so long, than found a slip.
WEIGHT_OF_A_DELETION = 0.5

Options = list[tuple[float, dict[str, object] | None]]  # a chance, and what would change; None deletes


def doubt_spans(
    kind: Kind, gold: Sequence[Item], scores: SpanScores, layout: Layout, labels: LabelSpace, calibration: Calibration
) -> Iterator[Doubt]:
    """A span may have the wrong type, or be a slip for one beside it that no other gold span touches."""
    names, presence = labels.names(kind), calibration.chances(kind, scores.presence)
    spans = [(item, tokens) for item in gold if item.kind == kind and (tokens := layout.tokens(item))]
    places, taken = {tokens for _, tokens in spans}, {(tokens, item.type) for item, tokens in spans}
    rivals = defaultdict(list)
    for first, extra in (presence > WEIGHT_OF_A_DELETION).nonzero().tolist():
        touched = [(a, b) for a, b in places if a <= first + extra and first <= b]
        if len(touched) == 1 and touched[0] != (first, first + extra):
            rivals[touched[0]].append((first, first + extra))

    def chances_at(first: int, last: int) -> dict[str, float]:
        logits = scores.types(torch.tensor([first]), torch.tensor([last]))
        [types] = calibration.chances(f"{kind} type", logits, is_yes_or_no=kind in labels.many_typed_kinds)
        return dict(zip(names, (presence[first, last - first] * types).tolist(), strict=True))

    for item, (first, last) in spans:
        if item.type in names and last - first < presence.shape[1]:
            here = chances_at(first, last)
            options: Options = [(WEIGHT_OF_A_DELETION * (1 - float(presence[first, last - first])), None)]
            options += [(chance, {"type": name}) for name, chance in here.items() if ((first, last), name) not in taken]
            options += [
                (chances_at(a, b)[item.type], {"start": layout.starts[a], "end": layout.ends[b]})
                for a, b in rivals[first, last]
            ]
            yield from _doubt(item, here[item.type], options)


def doubt_links(gold: Sequence[Item], linker: Linker) -> Iterator[Doubt]:
    """A link may have the wrong label, or lead to the wrong span."""
    spans, labels = linker.reading.spans, linker.heads.labels
    rows = spans.rows_by_id()
    for kind, (sources, targets, chances) in linker.chances.items():
        names, undirected = labels.names(kind), labels.undirected(kind).tolist()
        table = dict(zip(zip(sources.tolist(), targets.tolist(), strict=True), chances.tolist(), strict=True))
        for (source, target), row in list(table.items()):
            if source < target and (back := table.get((target, source))):
                back[:] = [own if either else other for own, other, either in zip(row, back, undirected, strict=True)]
        links = [
            own for own in gold if own.kind == kind and own.type in names and {own.source, own.target} <= set(rows)
        ]
        taken = {(rows[link.source], rows[link.target], link.type) for link in links}
        taken |= {(target, source, name) for source, target, name in taken if undirected[names.index(name)]}
        for link in links:
            source, target, label = rows[link.source], rows[link.target], names.index(link.type)
            if not (own := table.get((source, target))):
                continue
            options: Options = [(WEIGHT_OF_A_DELETION * (1 - own[label]), None)]
            options += [
                (chance, {"type": name})
                for name, chance in zip(names, own, strict=True)
                if (source, target, name) not in taken
            ]
            options += [
                (table[source, other][label], {"target": items[0].id})
                for other, items in enumerate(spans.items)
                if (source, other) in table and (source, other, link.type) not in taken
            ]
            yield from _doubt(link, own[label], options)


def _doubt(item: Item, belief: float, options: Options) -> Iterator[Doubt]:
    chance, changes = max(options, key=lambda option: option[0])
    if chance > belief:
        instead = item.model_copy(update=changes) if changes else None
        yield Doubt(item=item, instead=instead, weight=round(chance - belief, 4))
