"""The confidence from which a relation is best suggested, as dev has it."""

from statistics import mean

from eventx.document import Document, Layer
from eventx.schema import Schema
from eventx.scoring import score

THRESHOLDS = [step / 50 for step in range(1, 28)]
NEIGHBOURS = 2  # on each side, averaged in so that a lucky peak does not win
ENOUGH_TO_TUNE_ON = 20
LEAST_WORTH_SHOWING = 0.08  # a type that it hardly knows has its best F1 where it floods the editor


def best_threshold(gold: list[Document], predicted: list[Document], relation: str, schema: Schema) -> float | None:
    def only(document: Document, least: float) -> Document:
        kept = [own for own in document.relations or [] if own.type == relation and (own.confidence or 1) >= least]
        return document.model_copy(update={"relations": None if document.relations is None else kept})

    wanted = [only(own, 0) for own in gold]
    if sum(len(own.relations or []) for own in wanted) < ENOUGH_TO_TUNE_ON:
        return None
    scores = (score(wanted, (only(own, least) for own in predicted), schema, [Layer.RELATIONS]) for least in THRESHOLDS)
    f1 = [own["relation"].f1 if own else 0 for own in scores]
    best = max(range(len(f1)), key=lambda at: mean(f1[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]))
    return max(THRESHOLDS[best], LEAST_WORTH_SHOWING)
