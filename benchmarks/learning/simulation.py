"""A project labelled from nothing, with a corpus's gold as the annotator and the product's selection and training."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eventx.document import Document
from eventx.effort import count_edits
from eventx.items import flatten
from eventx.schema import Schema
from eventx.scoring import mean_f1, score
from eventx.splits import EVALUATION_CAP, Split, hash_text, split_by_hash
from eventx.suggestions import Suggestions
from modeling import train_model
from modeling.interface import Model
from modeling.selection import (
    SAMPLE_SIZE,
    SHARE_KEPT_IN_THE_SAMPLE,
    Candidate,
    Passage,
    Strategy,
    appraise,
    is_random_turn,
    rank,
)

# The site retrains after every document. To save hours, this does so six times, each from the start.
ROUNDS = (3, 10, 25, 45, 70, 100)
KEPT_IN_THE_SAMPLE = int(SHARE_KEPT_IN_THE_SAMPLE * SAMPLE_SIZE)


@dataclass(frozen=True)
class Point:
    documents: int
    characters: int
    edits: int
    f1: float
    trigger: float
    mention: float


def simulate(
    pool: Sequence[Document], test: Sequence[Document], schema: Schema, strategy: Strategy, seed: int
) -> Iterator[Point]:
    """The seed stands in for the hashes of the texts, which on the site decide the random order and the dev slice."""
    hashes = [hash_text(f"{seed} {document.text}") for document in pool]
    at_random = sorted(range(len(pool)), key=hashes.__getitem__)
    queue, gold, edits = at_random, list[int](), 0
    model: Model | None = None
    for size in ROUNDS:
        passed_over: set[int] = set()
        if model and strategy != Strategy.RANDOM:
            sample = queue[:KEPT_IN_THE_SAMPLE]
            rest = queue[KEPT_IN_THE_SAMPLE:]
            # One model here stands for many on the site, each of which would have drawn a few.
            sample += random.Random(seed + size).sample(
                rest, min(len(rest), SAMPLE_SIZE - len(sample) + size - len(gold))
            )
            ranked, passed_over = _ranked(pool, sample, gold, model, strategy)
            queue = list(
                dict.fromkeys([*ranked, *(own for own in at_random if own not in {*gold, *passed_over}), *passed_over])
            )
        before = len(gold)
        while len(gold) < size:
            drawn = (own for own in at_random if own not in gold and own not in passed_over)
            gold.append(next(drawn, queue[0]) if is_random_turn(strategy, len(gold)) else queue[0])
            queue = [own for own in queue if own != gold[-1]]
        edits += _edits([pool[own] for own in gold[before:]], model, schema)
        is_dev = {own: own != gold[0] and split_by_hash(hashes[own], EVALUATION_CAP) == Split.DEV for own in gold}
        train, dev = ([pool[own] for own in gold if is_dev[own] == wanted] for wanted in (False, True))
        model = train_model("quick", train, dev, schema=schema, settings={"seed": seed})
        scores = score(test, model.predict(test), schema)
        characters = sum(len(pool[own].text) for own in gold)
        yield Point(size, characters, edits, mean_f1(scores), scores["trigger"].f1, scores["mention"].f1)


def _ranked(
    pool: Sequence[Document], sample: Sequence[int], gold: Sequence[int], model: Model, strategy: Strategy
) -> tuple[list[int], set[int]]:
    """The sample in order, and the near-copies that were found in it."""
    suggested = model.suggest(pool[own].unlabelled() for own in sample)
    candidates = [Candidate(id, pool[id].text, appraise(own)) for id, own in zip(sample, suggested, strict=True)]
    if strategy == Strategy.LEAST_CONFIDENT:
        return [own.id for own in sorted(candidates, key=lambda own: -own.appraisal.uncertainty)], set()
    choices = rank(candidates, taken=[Passage.of_gold(pool[own]) for own in gold])
    return [own.id for own in choices if own.priority > 0], {own.id for own in choices if own.priority < 0}


def _edits(documents: Sequence[Document], model: Model | None, schema: Schema) -> int:
    shown = (
        model.suggest(own.unlabelled() for own in documents) if model else (Suggestions(items=[]) for _ in documents)
    )
    pairs = zip(documents, shown, strict=True)
    return sum(count_edits(flatten(document), own.items, schema).total() for document, own in pairs)
