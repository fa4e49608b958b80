"""Where predictions go wrong: scores by label, confusions, and each error with its place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import zip_longest

from pydantic import BaseModel, Field

from eventx.document import Document, Layer
from eventx.facts import Fact, facts_to_compare
from eventx.quoting import Quote, quote
from eventx.schema import Schema
from eventx.scoring import Score, Tally, headline_measures, score


class Confusion(BaseModel):
    """How often the gold has one label where the prediction has another, or the same."""

    gold: str | None = Field(description="Null where the gold has nothing.")
    predicted: str | None
    count: int


class Breakdown(BaseModel):
    measure: str
    labels: dict[str, Score]
    confusions: list[Confusion]


class Error(BaseModel):
    document: str
    measure: str
    gold: str | None
    predicted: str | None
    quotes: list[Quote] = Field(description="Of a span, or of a link's two ends.")


class Assessment(BaseModel):
    scores: dict[str, Score]
    breakdowns: list[Breakdown]
    errors: list[Error]


def assess(
    gold: Sequence[Document], predicted: Sequence[Document], schema: Schema, layers: Collection[str] = tuple(Layer)
) -> Assessment:
    """For predictions in the order of the gold. A span with a wrong boundary is one error of each sort."""
    scores = score(gold, predicted, schema, layers)
    confusions: dict[str, Counter[tuple[str | None, str | None]]] = {
        own: Counter() for own in headline_measures(scores)
    }
    errors = []
    for wanted, found in zip(gold, predicted, strict=True):
        for measure, facts in facts_to_compare(wanted, found, schema).items():
            for fact, right, guess in side_by_side(*facts) if measure in confusions else ():
                confusions[measure][right, guess] += 1
                if right != guess:
                    quotes = [quote(wanted.text, *stretch) for stretch in fact.stretches if stretch]
                    errors.append(
                        Error(document=wanted.id, measure=measure, gold=right, predicted=guess, quotes=quotes)
                    )
    return Assessment(scores=scores, breakdowns=[_breakdown(*own) for own in confusions.items()], errors=errors)


def side_by_side(right: set[Fact], guessed: set[Fact]) -> Iterator[tuple[Fact, str | None, str | None]]:
    yield from ((fact, fact.label, fact.label) for fact in right & guessed)
    at: dict[Hashable, tuple[list[Fact], list[Fact]]] = defaultdict(lambda: ([], []))
    for fact in sorted(
        right ^ guessed, key=lambda fact: ([*filter(None, fact.stretches)], fact.label, repr(fact.more))
    ):
        at[fact.stretches, fact.more][fact in guessed].append(fact)
    for missed, wrong in at.values():
        for gold, guess in zip_longest(missed, wrong):
            yield gold or guess, gold and gold.label, guess and guess.label


def _breakdown(measure: str, counts: Counter[tuple[str | None, str | None]]) -> Breakdown:
    tallies: dict[str | None, Tally] = defaultdict(Tally)
    for (gold, predicted), count in counts.items():
        tallies[gold].add(right=count if gold == predicted else 0, gold=count, found=0)
        tallies[predicted].found += count
    return Breakdown(
        measure=measure,
        labels={label: tally.score() for label, tally in tallies.items() if label},
        confusions=[Confusion(gold=gold, predicted=predicted, count=n) for (gold, predicted), n in counts.items()],
    )
