"""How far a project's annotators agree."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import Literal, get_args

from pydantic import BaseModel, Field

from annotate.models import Document, Topic, User
from annotate.models.index import Key
from eventx.agreement import NOTHING, krippendorffs_alpha, tally
from eventx.assessment import side_by_side
from eventx.facts import MEASURED_LAYER, facts_to_compare
from eventx.quoting import Quote, quote
from eventx.schema import Schema

CONFUSIONS_LISTED = 10  # of two labels, and then of one that was missed, which are far commoner

Beginning = Literal["independent", "assisted"]
Cells = Counter[tuple[str, str]]


class LabelAgreement(BaseModel):
    label: str
    f1: float
    items: int = Field(description="The two people's together.")


class LayerAgreement(BaseModel):
    measure: str
    f1: float
    alpha: float | None = Field(description="Krippendorff's.")
    items: int
    labels: list[LabelAgreement]


class PairAgreement(BaseModel):
    people: list[str]
    documents: int
    f1: dict[str, float] = Field(description="By measure.")


class ConfusedPair(BaseModel):
    measure: str
    labels: list[str] = Field(description="A blank one means that the other person marked nothing.")
    count: int


class Agreement(BaseModel):
    beginning: Beginning = Field(description="`assisted` if both people began from suggestions.")
    comparisons: int = Field(description="A document counts once for each pair of its annotators.")
    layers: list[LayerAgreement]
    pairs: list[PairAgreement]
    confusions: list[ConfusedPair]


class Example(BaseModel):
    document: str
    document_id: int
    quotes: list[Quote]
    people: list[str]
    labels: list[str] = Field(description="Those people's, in turn.")


def confusion_value(measure: str, one: str, other: str) -> str:
    return json.dumps([measure, *sorted((one, other), reverse=True)], ensure_ascii=False)


def work_out_agreement(totals: Mapping[Key, int]) -> list[Agreement]:
    return [own for beginning in get_args(Beginning) if (own := _agreement(totals, beginning)).comparisons]


def examples(document: Document, measure: str, labels: list[str], schema: Schema) -> list[Example]:
    project, found = document.project, []
    works = [work.unaided() for work in document.works.all() if work.is_handed_in]
    for pair in combinations(works, 2):
        first, second = (work.document_of(document, project.merges) for work in pair)
        for fact, *given in side_by_side(*facts_to_compare(first, second, schema).get(measure, (set(), set()))):
            if sorted(own := [label or NOTHING for label in given]) == sorted(labels):
                quotes = [quote(document.text, *stretch) for stretch in fact.stretches if stretch]
                people = [str(work.annotator) for work in pair]
                found.append(
                    Example(document=document.name, document_id=document.id, quotes=quotes, people=people, labels=own)
                )
    return found


def _agreement(totals: Mapping[Key, int], beginning: Beginning) -> Agreement:
    def terms(topic: Topic) -> list[tuple[list[str], int]]:
        rows = sorted((-total, key[2]) for key, total in totals.items() if key[:2] == (topic, beginning))
        return [(json.loads(value), -total) for total, value in rows]

    layers, units = defaultdict[str, Cells](Counter), defaultdict[str, Cells](Counter)
    pairs = defaultdict[tuple[str, str], defaultdict[str, Cells]](lambda: defaultdict(Counter))
    names = {str(id): name for id, name in User.objects.values_list("id", "username")}
    for (first, second, measure, one, other), count in terms(Topic.ITEMS):
        layers[measure][one, other] += count
        pairs[names[str(first)], names[str(second)]][measure][one, other] += count
    for (measure, one, other), count in terms(Topic.UNITS):
        units[measure][one, other] += count
    confused = [
        ConfusedPair(measure=measure, labels=labels, count=count)
        for (measure, *labels), count in terms(Topic.CONFUSION)
    ]
    return Agreement(
        beginning=beginning,
        comparisons=layers.pop("", Cells()).total(),
        layers=[_layer(measure, layers[measure], units[measure]) for measure in MEASURED_LAYER if measure in layers],
        pairs=[
            PairAgreement(
                people=list(people),
                documents=own.pop("").total(),
                f1={measure: tally(cells).score().f1 for measure, cells in own.items()},
            )
            for people, own in sorted(pairs.items())
        ],
        confusions=[
            *[own for own in confused if NOTHING not in own.labels][:CONFUSIONS_LISTED],
            *[own for own in confused if NOTHING in own.labels][:CONFUSIONS_LISTED],
        ],
    )


def _layer(measure: str, items: Cells, units: Cells) -> LayerAgreement:
    by_label = {label: tally(items, label) for pair in items for label in pair if label != NOTHING}
    whole = tally(items)
    return LayerAgreement(
        measure=measure,
        f1=whole.score().f1,
        alpha=krippendorffs_alpha(units),
        items=whole.gold + whole.found,
        labels=[
            LabelAgreement(label=label, f1=own.score().f1, items=own.gold + own.found)
            for label, own in sorted(by_label.items())
        ],
    )
