"""How many edits turn suggestions into gold: the cost that a model's thresholds are chosen to keep low."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean
from typing import Literal, NamedTuple

from eventx.document import Document, Layer
from eventx.items import LAYER_OF, Item, Kind, flatten
from eventx.schema import Schema


class Edit(NamedTuple):
    """`label` is the gold item's, except in a deletion."""

    action: Literal["add", "delete", "relabel", "resize"]
    kind: Kind
    label: str


def count_edits(gold: Sequence[Item], suggested: Sequence[Item], schema: Schema) -> Counter[Edit]:
    """Each boundary to move is an edit. A deleted span takes its links with it, for nothing."""
    wanted, found = ({item.id: item for item in items if not item.is_link} for items in (gold, suggested))
    becomes = pair_off(gold, suggested)
    edits = Counter(Edit("delete", span.kind, span.type) for span in found.values() if span.id not in becomes)
    edits.update(Edit("add", wanted[id].kind, wanted[id].type) for id in wanted.keys() - becomes.values())
    for found_id, gold_id in becomes.items():
        span, right = found[found_id], wanted[gold_id]
        edits[Edit("resize", right.kind, right.type)] += (span.start != right.start) + (span.end != right.end)
        edits[Edit("relabel", right.kind, right.type)] += span.type != right.type
    undirected = schema.undirected_relations
    right_links, links = _links(gold, {id: id for id in wanted}, undirected), _links(suggested, becomes, undirected)
    for ends in right_links.keys() | links.keys():
        missing, wrong = sorted(right_links[ends] - links[ends]), sorted(links[ends] - right_links[ends])
        edits.update(Edit("relabel" if n < len(wrong) else "add", *label) for n, label in enumerate(missing))
        edits.update(Edit("delete", *label) for label in wrong[len(missing) :])
    return +edits


def edits_per_document(gold: Sequence[Document], predicted: Iterable[Document], schema: Schema) -> float:
    """For predictions in the order of the gold."""
    pairs = zip(gold, predicted, strict=True)
    return mean(
        count_edits(flatten(right), in_layers(flatten(own), right.layers), schema).total() for right, own in pairs
    )


def in_layers(items: Iterable[Item], layers: Sequence[Layer]) -> list[Item]:
    """A layer that gold does not cover is not held against a model."""
    return [item for item in items if LAYER_OF[item.kind] in layers]


def pair_off(gold: Sequence[Item], suggested: Sequence[Item]) -> dict[str, str]:
    """For each suggested span or record that is worth correcting, the gold one that it is nearest to."""
    gold_cells, cells = _cells(gold), _cells(suggested)

    def distance(pair: tuple[Item, Item]) -> tuple[int, int, str, str]:
        right, span = pair
        differences = (right.start != span.start) + (right.end != span.end) + (right.type != span.type)
        return differences, len(gold_cells[right.id] ^ cells[span.id]), right.id, span.id

    becomes: dict[str, str] = {}
    taken: set[str] = set()
    for right, span in sorted(_comparable(gold, suggested), key=distance):
        if span.id not in becomes and right.id not in taken:
            becomes[span.id] = right.id
            taken.add(right.id)
    return becomes


def _comparable(gold: Sequence[Item], suggested: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    """Spans of one kind that overlap, and records of one type."""

    def places(item: Item) -> Sequence[int | str]:
        return [item.type] if item.start is None or item.end is None else range(item.start, item.end)

    at: dict[tuple[Kind, int | str], dict[str, Item]] = defaultdict(dict)
    for right in gold:
        for place in () if right.is_link else places(right):
            at[right.kind, place][right.id] = right
    for span in suggested:
        if not span.is_link:
            near = {id: right for place in places(span) for id, right in at[span.kind, place].items()}
            yield from ((right, span) for right in near.values())


def _cells(items: Sequence[Item]) -> dict[str | None, set[tuple[str, int | None, int | None]]]:
    mentions: dict[str | None, Item] = {item.id: item for item in items if item.kind == "mention"}
    cells = defaultdict(set)
    for link in items:
        if link.kind == "argument" and (mention := mentions.get(link.target)):
            cells[link.source].add((link.type, mention.start, mention.end))
    return cells


def _links(
    items: Sequence[Item], gold_ids: dict[str, str], undirected: set[str]
) -> dict[tuple[str, ...], set[tuple[Kind, str]]]:
    """The labels between each pair of gold ids."""
    links = defaultdict(set)
    for link in items:
        if link.source in gold_ids and link.target in gold_ids:
            ends = [gold_ids[link.source], gold_ids[link.target]]
            is_either_way = link.kind == "relation" and link.type in undirected
            links[tuple(sorted(ends) if is_either_way else ends)].add((link.kind, link.type))
    return links
