"""A published model's items beside the gold, for calibration."""

from collections.abc import Hashable, Mapping

import torch

from eventx.document import Document, Layer
from eventx.facts import Record, paired_records
from eventx.items import LAYER_OF, Item, Kind, assemble, flatten
from eventx.schema import Schema
from modeling.heads.judgements import Judgement

LEAST_DOUBT = 1e-4


def judge(gold: Document, given: list[Item], found: list[Item], schema: Schema) -> dict[str, Judgement]:
    """A link counts only if both of its ends are right."""
    wanted, predicted = flatten(gold), assemble(gold, given + found, tuple(Layer))
    partners = {
        guess.id: right.id
        for right, guess in paired_records(gold, predicted)
        if right and guess and _agree(right, guess)
    }
    right = set(_claims(gold.text, wanted, {own.id: own.id for own in wanted}, schema).values())
    claims = _claims(gold.text, given + found, partners, schema)
    fit = [
        item
        for item in found
        if LAYER_OF[item.kind] in gold.layers and all(claims[end] in right for end in (item.source, item.target) if end)
    ]
    return {
        kind: Judgement(logits(own), torch.tensor([float(claims[item.id] in right) for item in own]))
        for kind, own in by_kind(fit).items()
    }


def by_kind(items: list[Item]) -> dict[Kind, list[Item]]:
    return {kind: own for kind in LAYER_OF if (own := [item for item in items if item.kind == kind])}


def logits(items: list[Item]) -> torch.Tensor:
    return torch.tensor([item.confidence for item in items]).logit(LEAST_DOUBT)


def _agree(right: Record, guess: Record) -> bool:
    return 2 * len(right.cells & guess.cells) >= len(guess.cells)


def _claims(text: str, items: list[Item], partners: Mapping[str, str], schema: Schema) -> dict[str, Hashable]:
    """An event with no trigger stands for the gold one that it pairs off with, and its mentions for their words."""
    spans: dict[str | None, Hashable] = {item.id: (item.kind, item.type, item.start, item.end) for item in items}
    records = {item.id for item in items if item.kind == "event" and item.start is None}
    spans |= {id: ("record", partners.get(id)) for id in records}
    if records:
        spans |= {item.id: text[item.start : item.end] for item in items if item.kind == "mention"}
    undirected = schema.undirected_relations

    def ends(item: Item) -> Hashable:
        both = spans.get(item.source), spans.get(item.target)
        return frozenset(both) if item.kind == "relation" and item.type in undirected else both

    return {item.id: (spans[item.id], ends(item)) for item in items}
