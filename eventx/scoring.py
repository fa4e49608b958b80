"""Strict micro precision, recall and F1: spans match exactly, and a link only with both of its ends."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import mean

from pydantic import BaseModel

from eventx.document import Document, Layer
from eventx.facts import MEASURED_LAYER, facts_to_compare
from eventx.messages import EventXError, Message
from eventx.schema import Schema

HEADLINE_MEASURES = ("trigger", "mention", "argument", "relation")


class Score(BaseModel):
    """In percent, with the number of gold items behind it."""

    p: float
    r: float
    f1: float
    gold: int


@dataclass
class Tally:
    right: int = 0
    gold: int = 0
    found: int = 0

    def add(self, right: int, gold: int, found: int) -> None:
        self.right += right
        self.gold += gold
        self.found += found

    def score(self) -> Score:
        return Score(
            p=round(100 * self.right / max(self.found, 1), 1),
            r=round(100 * self.right / max(self.gold, 1), 1),
            f1=round(200 * self.right / max(self.gold + self.found, 1), 1),
            gold=self.gold,
        )


def score(
    gold: Iterable[Document], predicted: Iterable[Document], schema: Schema, layers: Collection[str] = tuple(Layer)
) -> dict[str, Score]:
    """Pair documents by id. Only the measures of these layers are given."""
    predictions = {document.id: document for document in predicted}
    tallies: dict[str, Tally] = defaultdict(Tally)
    for wanted in gold:
        found = predictions.get(wanted.id) or wanted.unlabelled()
        if found.text != wanted.text:
            raise EventXError(
                Message(
                    f"The gold and the prediction have different texts for {wanted.id}.",
                    f"{wanted.id} 的金标与预测正文不同。",
                )
            )
        for measure, (right, guessed) in facts_to_compare(wanted, found, schema).items():
            if MEASURED_LAYER[measure] in layers:
                tallies[measure].add(len(right & guessed), len(right), len(guessed))
    return {measure: tally.score() for measure, tally in tallies.items() if tally.gold or tally.found}


def headline_measures(measures: Collection[str]) -> list[str]:
    """One for each layer. Events with no trigger count as records."""
    has_triggers = "trigger" in measures or "argument" in measures
    return [own for own in (*HEADLINE_MEASURES, *([] if has_triggers else ["record"])) if own in measures]


def mean_f1(scores: Mapping[str, Score]) -> float:
    """One figure for a model. A layer that the gold has nothing in has no score."""
    with_gold = [measure for measure, own in scores.items() if own.gold]
    return round(mean([scores[measure].f1 for measure in headline_measures(with_gold)] or [0]), 2)
