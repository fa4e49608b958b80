"""An import's suggestions wait as works of no revision, since those of an existing document would show at once."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet

from annotate.models import Document, Suggestion, Work
from annotate.models.learning import IMPORTED
from eventx.items import ITEMS
from eventx.suggestions import Suggestions, with_telling_ids
from modeling.selection import appraise

ROWS_PER_STEP = 200


def hand_over(works: QuerySet[Work], after_step: Callable[[int], None] = lambda done: None) -> None:
    waiting, done = works.filter(annotator=None, revision=0), 0
    while step := list(waiting.values_list("id", "document", "items")[:ROWS_PER_STEP]):
        documents, rows = [], []
        for _, document, items in step:
            suggested = Suggestions(items=with_telling_ids(ITEMS.validate_python(items)))
            appraisal = appraise(suggested)
            documents.append(Document(id=document, uncertainty=appraisal.uncertainty))
            fields = suggested.model_dump() | {"appraisal": appraisal.model_dump(mode="json")}
            rows.append(Suggestion(document_id=document, lineup=IMPORTED, **fields))
        with transaction.atomic():
            Suggestion.objects.filter(document__in=documents).delete()
            Suggestion.objects.bulk_create(rows, ignore_conflicts=True)
            Document.objects.bulk_update(documents, ["uncertainty"])
            Work.objects.filter(id__in=[own[0] for own in step]).delete()
        after_step(done := done + len(step))
