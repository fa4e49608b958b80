"""Look for likely mistakes in the gold. It lists them, and changes nothing."""

from collections import defaultdict

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.copies import mark_copies
from annotate.models import Document, Job, Mistake
from eventx.corrections import claim_of, quotes_of
from eventx.document import Document as Labelled
from eventx.items import flatten
from eventx.messages import Message
from eventx.suggestions import Doubt
from modeling.mistakes import likely_mistakes

MISTAKES_LISTED = 200


def check_gold(attempt: Attempt) -> None:
    project, schema = attempt.project, attempt.project.schema()
    mark_copies(attempt)
    rows = {row.name: row for row in selectors.with_gold(selectors.to_check(project))}
    listed, dismissed = Mistake.objects.filter(document__project=project), defaultdict(set)
    for name, key in listed.filter(state=Mistake.State.DISMISSED).values_list("document__name", "key"):
        dismissed[name].add(key)

    def is_settled(document: Labelled, doubt: Doubt) -> bool:
        keys = dismissed[document.id]
        return bool(keys) and claim_of(doubt.item, {item.id: item for item in flatten(document)}) in keys

    found = likely_mistakes(
        [row.labelled() for row in rows.values()], schema, MISTAKES_LISTED, attempt.progress, is_settled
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
