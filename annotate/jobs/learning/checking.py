"""Look for likely mistakes in the gold. It lists them, and changes nothing."""

from collections import defaultdict
from functools import lru_cache

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.copies import mark_copies
from annotate.models import Document, Job, Mistake
from eventx.corrections import claim_of, is_allowed, quotes_of
from eventx.document import Document as Labelled
from eventx.items import Item, flatten
from eventx.messages import Message
from eventx.suggestions import Doubt
from modeling.mistakes import likely_mistakes

MISTAKES_LISTED = 200


def check_gold(attempt: Attempt) -> None:
    project, schema = attempt.project, attempt.project.schema()
    mark_copies(attempt)
    rows = {row.name: row for row in selectors.with_gold(selectors.to_check(project))}
    gold = {name: row.labelled() for name, row in rows.items()}
    listed, dismissed = Mistake.objects.filter(document__project=project), defaultdict(set)
    for name, key in listed.filter(state=Mistake.State.DISMISSED).values_list("document__name", "key"):
        dismissed[name].add(key)

    @lru_cache(1)
    def items_of(name: str) -> dict[str, Item]:
        return {item.id: item for item in flatten(gold[name])}

    def is_worth_listing(document: Labelled, doubt: Doubt) -> bool:
        items = items_of(document.id)
        return claim_of(doubt.item, items) not in dismissed[document.id] and is_allowed(doubt, items, schema)

    found = likely_mistakes(
        list(gold.values()), schema, MISTAKES_LISTED, attempt.progress, is_worth_listing, project.usual_settings()
    )
    mistakes = [_mistake(rows[document.id], document, doubt) for document, doubt in found]
    with attempt.writing():
        listed.filter(state=Mistake.State.OPEN).delete()
        Mistake.objects.bulk_create(mistakes)
        attempt.end(
            Job.State.DONE,
            Message(f"Gold documents checked: {len(rows):,}.", f"已检查金标 {len(rows):,} 篇。"),
        )


def _mistake(row: Document, document: Labelled, doubt: Doubt) -> Mistake:
    items = {item.id: item for item in flatten(document)}
    return Mistake(
        document=row,
        key=claim_of(doubt.item, items),
        doubt=doubt.model_dump(),
        weight=doubt.weight,
        quotes=[own.model_dump() for own in quotes_of(doubt.item, items, document.text)],
        quotes_instead=[own.model_dump() for own in quotes_of(doubt.instead, items, document.text)],
    )
