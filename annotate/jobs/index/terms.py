"""What one document adds to the index."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from annotate.agreement import confusion_value
from annotate.models import Document, Stage, Topic, Work
from annotate.models.index import Key
from annotate.search import LONGEST_VALUE
from eventx.adjudication import differences
from eventx.agreement import compare_items, compare_units, tally
from eventx.items import label_key, words_of
from eventx.relabelling import Relabelling, up_to_date
from eventx.schema import Schema

FASTEST_READING = 25  # characters a second, at which nobody can be checking labels too
FEWEST_TO_TELL_BY = 5


class Terms:
    def __init__(self, schema: Schema) -> None:
        self._schema, self.merges = schema, Relabelling.of_merges(schema)

    def of(self, document: Document, works: Sequence[Work]) -> Counter[Key]:
        """`works` are its finished ones."""
        terms: Counter[Key] = Counter(_metadata(document))
        gold = next((work for work in works if work.id == document.gold_id), None)
        if gold and gold.finished_at and document.stage == Stage.GOLD:
            items = up_to_date(gold.items, self.merges)
            worded = [(label_key(item), words_of(item, document.text)) for item in items]
            terms.update((Topic.LABEL, label, "") for label, _ in worded)
            terms.update((Topic.WORDS, label, words) for label, words in worded if 0 < len(words) <= LONGEST_VALUE)
            terms[
                Topic.GOLD,
                gold.finished_at.date().isoformat(),
                "imported" * bool(gold.batch_id and not gold.annotator_id),
            ] += 1
        for work in works:
            for name, amount in self._figures(document, work, gold).items():
                terms[Topic.PERSON, name, str(work.annotator_id or work.reviewer_id)] += amount
        terms.update(self.agreement(document, works) if document.stage != Stage.ARCHIVED else ())
        return +terms

    def labels(self, gold: Work) -> Counter[str]:
        return Counter(map(label_key, up_to_date(gold.items, self.merges)))

    def agreement(self, document: Document, works: Sequence[Work]) -> Counter[Key]:
        compared = sorted((own.unaided() for own in works if own.is_handed_in), key=lambda work: work.annotator_id or 0)
        return sum((self._agreement(document, *pair) for pair in combinations(compared, 2)), Counter())

    def _figures(self, document: Document, work: Work, gold: Work | None) -> dict[str, int]:
        if not work.annotator_id:
            return {"approved": 1} if work.reviewer_id else {}
        if work.kind == Work.Kind.TEST:
            return self._test_figures(document, work, gold) if gold else {}
        is_unread = (
            work.offered >= FEWEST_TO_TELL_BY
            and not work.corrections
            and work.active_seconds < len(document.text) / FASTEST_READING
        )
        figures = {
            "finished": 1,
            "seconds": round(work.active_seconds),
            "characters": len(document.text),
            "offered": work.offered,
            "accepted": work.accepted,
            "unread": is_unread,
        }
        if gold and gold.reviewer_id and not work.is_set_aside:
            before, after = (own.annotation(self.merges).items for own in (work.unaided(), gold))
            figures |= {
                "reviewed": 1,
                "corrected": len(differences(document.text, before, after, self._schema).changes),
            }
        return figures

    def _test_figures(self, document: Document, work: Work, gold: Work) -> dict[str, int]:
        cells = compare_items(
            gold.document_of(document, self.merges), work.document_of(document, self.merges), self._schema
        )
        pooled = Counter[tuple[str, str]]()
        for (_, right, given), count in cells.items():
            pooled[right, given] += count
        total = tally(pooled)
        return {"tests": 1, "test_right": total.right, "test_items": total.gold + total.found}

    def _agreement(self, document: Document, first: Work, second: Work) -> Counter[Key]:
        """A name says whether both began from suggestions. A value is JSON."""
        group = "assisted" if first.offered and second.offered else "independent"
        pair, people = (
            [own.document_of(document, self.merges) for own in (first, second)],
            [first.annotator_id, second.annotator_id],
        )
        terms = Counter[Key]({(Topic.ITEMS, group, json.dumps([*people, "", "", ""])): 1})
        for cell, count in compare_items(pair[0], pair[1], self._schema).items():
            terms[Topic.ITEMS, group, json.dumps([*people, *cell], ensure_ascii=False)] = count
            if cell[1] != cell[2]:
                terms[Topic.CONFUSION, group, confusion_value(*cell)] += count
        for cell, count in compare_units(pair[0], pair[1], self._schema).items():
            terms[Topic.UNITS, group, json.dumps(cell, ensure_ascii=False)] += count
        return terms


def _metadata(document: Document) -> Iterator[Key]:
    for key, value in (document.details.get("meta") or {}).items():
        yield Topic.META, key[:LONGEST_VALUE], ""
        for own in value if isinstance(value, list) else [value]:
            written = own if isinstance(own, str) else json.dumps(own, ensure_ascii=False)
            yield Topic.META, key[:LONGEST_VALUE], written[:LONGEST_VALUE]
