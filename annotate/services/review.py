"""Sending a document back: to its annotator, or out of the gold."""

from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.errors import ConflictError
from annotate.models import Document, Stage, User, Work
from annotate.services import audit, claims, gold, revisions
from annotate.services.indexing import index_again
from annotate.services.work import NOT_IN_REVIEW, lock
from eventx.changes import Annotation
from eventx.messages import EventXError, Message


@transaction.atomic
def return_document(*, document: Document, by: User, to: list[str], comment: str) -> None:
    """With the comments that this reviewer has made on it. It comes first in their queue, and then back to review."""
    document = lock(document)
    if document.stage != Stage.REVIEW:
        raise ConflictError(NOT_IN_REVIEW)
    works = {work.annotator.username: work for work in claims.handed_in(document) if work.annotator}
    unaddressed = document.comments.filter(author=by, addressee=None, is_in_review=True, is_skip=False)
    remarks = list(unaddressed.order_by("id").values("text", "start", "end"))
    unaddressed.delete()
    for name in dict.fromkeys(to):
        annotator = works[name].annotator if name in works else None
        if not annotator or not selectors.role_in(document.project, annotator):
            raise EventXError(
                Message(f"{name} is no member who has finished this document.", f"{name} 不是完成了这篇文档的成员。")
            )
        Work.objects.filter(id=works[name].id).update(
            finished_at=None, is_returned=True, first_items=works[name].unaided().items
        )
        for own in (*remarks, {"text": comment}):
            document.comments.create(author=by, addressee=annotator, **own)
        claims.assign(document, annotator, touched_at=timezone.now())
    document.works.filter(kind=Work.Kind.VERDICT).update(reviewer=by)
    gold.settle(document)
    index_again(document=document)
    names = ", ".join(to)
    audit.record_on(document, by, Message(f"Returned to {names}", f"退回给 {names}"), is_routine=True)


def reopen(document: Document, by: User | None, to: User | None) -> bool:
    """The gold becomes this person's draft, or else a reviewer's. The caller has locked the row."""
    if document.stage != Stage.GOLD or not document.gold:
        return False
    start, layers = Annotation(document.gold.annotation(document.project.merges).items), document.gold.layers
    document.works.update(is_set_aside=True)
    document.claims.all().delete()
    draft = document.works.get_or_create(project=document.project, annotator=to)[0] if to else gold.verdict_of(document)
    draft.first_items, draft.is_returned = None, False
    draft.kind = Work.Kind.OWN if to else Work.Kind.VERDICT
    draft.layers, draft.finished_at, draft.is_set_aside, draft.reviewer = layers, None, False, None
    revisions.replace(document, draft, start, by)
    document.wanted = 1 if to else 0
    if to:
        claims.assign(document, to)
    gold.settle(document)
    return True
