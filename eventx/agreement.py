"""How far two annotations of one text agree, as counts that can be added up over documents."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain

from eventx.assessment import side_by_side
from eventx.document import Document
from eventx.facts import Fact, facts_to_compare
from eventx.schema import Schema
from eventx.scoring import Tally, headline_measures

NOTHING = ""

Cell = tuple[str, str, str]  # a measure, and the label that each of the two gave


def compare_items(first: Document, second: Document, schema: Schema) -> Counter[Cell]:
    """By the scorer's strict matching. What only one of them has meets NOTHING."""
    facts = {measure: own for measure, own in facts_to_compare(first, second, schema).items() if any(own)}
    return Counter(
        (measure, one or NOTHING, other or NOTHING)
        for measure in headline_measures(facts)
        for _, one, other in side_by_side(*facts[measure])
    )


def compare_units(first: Document, second: Document, schema: Schema) -> Counter[Cell]:
    """Correcting for chance needs the cases in which both said nothing, which items cannot count.

    So a span's unit is the character, and a link's is the ordered pair of two spans that both of them marked.
    """
    facts, cells = facts_to_compare(first, second, schema), Counter[Cell]()
    triggers, mentions = (
        set.intersection(*({fact.stretches[0] for fact in own} for own in facts.get(measure, (set(), set()))))
        for measure in ("trigger", "mention")
    )
    sizes = {
        "trigger": len(first.text),
        "mention": len(first.text),
        "argument": len(triggers) * len(mentions),
        "relation": len(triggers) * (len(triggers) - 1),
    }

    def units(fact: Fact) -> Iterator[Hashable]:
        if len(fact.stretches) == 1 and fact.stretches[0]:
            yield from range(*fact.stretches[0])
        elif all(end in triggers or end in mentions for end in fact.stretches):
            yield fact.stretches

    for measure in sizes.keys() & facts.keys():
        labels = defaultdict[Hashable, tuple[set[str], set[str]]](lambda: (set(), set()))
        for side, own in enumerate(facts[measure]):
            for fact in own:
                for unit in units(fact):
                    labels[unit][side].add(fact.label)
        cells.update((measure, "+".join(sorted(one)), "+".join(sorted(other))) for one, other in labels.values())
        cells[measure, NOTHING, NOTHING] += max(sizes[measure] - len(labels), 0)
    return +cells


def tally(cells: Mapping[tuple[str, str], int], label: str | None = None) -> Tally:
    """Of one label, or of all. Its F1 is the same whichever of the two is taken for right."""
    total = Tally()
    for (one, other), count in cells.items():
        has_one, has_other = (own == label if label else own != NOTHING for own in (one, other))
        total.add(count * (has_one and one == other), count * has_one, count * has_other)
    return total


def krippendorffs_alpha(cells: Mapping[tuple[str, str], int]) -> float | None:
    """For nominal labels. None if only one was ever used."""
    from pycm import ConfusionMatrix  # it loads numpy, which the site itself does without

    labels = sorted(set(chain.from_iterable(cells)))
    if len(labels) < 2:
        return None
    rows = {one: {other: cells.get((one, other), 0) for other in labels} for one in labels}
    return round(float(ConfusionMatrix(matrix=rows).Alpha), 3)
