"""Choose the thresholds that leave a person the fewest edits on dev documents."""

from collections import Counter
from collections.abc import Callable, Sequence

from eventx.document import Document
from eventx.effort import Edit, count_edits, in_layers
from eventx.items import assemble, flatten
from eventx.scoring import score
from modeling.decoding.decoder import Decoder
from modeling.decoding.thresholds import Thresholds
from modeling.heads.labels import LabelSpace

STEPS = (-0.2, -0.1, -0.05, 0, 0.05, 0.1, 0.2, 0.3)
# Moving a threshold by 0.1 must save two edits in all, and by 0.2 eight, so a few documents cannot swing it.
EDITS_PER_SQUARED_STEP = 200
DOCUMENTS_TO_TUNE_RECORDS = 10

Trials = dict[float, Counter[Edit]]


def tune_thresholds(
    dev: Sequence[tuple[Document, Decoder]], labels: LabelSpace, span: float | None, link: float | None
) -> Thresholds:
    """`span` and `link` are thresholds that the user has fixed."""
    gold = [(flatten(document), document.layers, decoder) for document, decoder in dev]

    def sweep(usual: float, vary: Callable[[float], Thresholds]) -> Trials:
        trials: Trials = {round(usual + step, 2): Counter() for step in STEPS}
        for items, layers, decoder in gold:
            for value, edits in trials.items():
                suggested = in_layers(decoder.suggest(vary(value)), layers)
                edits.update(count_edits(items, suggested, labels.label_schema))
        return trials

    best = Thresholds() if link is None else Thresholds().with_links_at(link)
    if span is None:
        span = _cheapest(sweep(best.span, lambda value: best.model_copy(update={"span": value})), best.span)
    best.span = span
    if link is None:
        # Given the spans, one label's links do not affect another's, so a single sweep serves them all.
        trials = sweep(best.argument, best.with_links_at)
        best.argument = _cheapest(trials, best.argument, lambda edit: edit.kind != "relation")
        for name in labels.names("relation"):
            best.relation_types[name] = _cheapest(trials, best.relation, _of_relation(name))
    if labels.key_roles and len(dev) >= DOCUMENTS_TO_TUNE_RECORDS:
        best.record = _best_for_records(dev, labels, best)
    return best


def _best_for_records(dev: Sequence[tuple[Document, Decoder]], labels: LabelSpace, others: Thresholds) -> float:
    """By F1. A wrong record is one edit however many cells a person has to read, so edits hardly depend on this."""

    def f1(value: float) -> float:
        thresholds = others.model_copy(update={"record": value})
        predicted = (assemble(document, decoder.suggest(thresholds), labels.layers) for document, decoder in dev)
        scores = score((document for document, _ in dev), predicted, labels.label_schema)
        return scores["record"].f1 if "record" in scores else 0

    return max((round(others.record + step, 2) for step in sorted(STEPS, key=abs)), key=f1)


def _of_relation(name: str) -> Callable[[Edit], bool]:
    return lambda edit: edit.kind == "relation" and edit.label == name


def _cheapest(trials: Trials, usual: float, counts: Callable[[Edit], bool] = lambda _: True) -> float:
    def cost(value: float) -> float:
        edits = sum(number for edit, number in trials[value].items() if counts(edit))
        return edits + EDITS_PER_SQUARED_STEP * (value - usual) ** 2

    return min(trials, key=cost)
