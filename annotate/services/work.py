"""Saving and finishing a person's work."""

from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Claim, Document, Revision, Role, User, Work
from annotate.models.documents import UNCLAIMED
from annotate.services.learning import learn_from_finished
from annotate.services.queue import hold
from eventx.changes import Change
from eventx.document import Layer
from eventx.formats.record import Record
from eventx.integrity import item_faults
from eventx.items import ITEMS, LAYER_OF, ItemFields, as_fields
from eventx.messages import EventXError, Message
from eventx.relabelling import Relabelling
from eventx.schema import Schema, describe_misuse, usages

OWN_DOING = ("drawn", "corrected")
LONGEST_PAUSE_SECONDS = 120
STALE = Message("This document has been saved from elsewhere meanwhile.", "这篇文档刚刚在别处保存过。")


@transaction.atomic
def save_revision(
    *, document: Document, user: User, work_id: int | None, based_on: int, change: Change, request_id: str = ""
) -> Revision:
    """Append a revision, unless another tab has saved since `based_on`."""
    document, work = _lock(document, user, work_id)
    if request_id and (first_copy := work.revisions.filter(request_id=request_id).first()):
        return first_copy
    if based_on != work.revision:
        raise ConflictError(STALE)
    if first := work.unwritten_revision():
        first.save()
    schema = document.project.schema()
    merges = Relabelling.of_merges(schema)
    change = change.model_copy(update={"put": ITEMS.validate_python(merges(as_fields(change.put)))})
    annotation = work.annotation(merges).after(change)
    items = as_fields(annotation.items)
    _check(document, items, work.current_items(merges), schema)
    work.revision, work.items, work.rejected = work.revision + 1, items, sorted(annotation.rejected)
    touched = {LAYER_OF[item.kind] for item in change.put}
    work.layers = [layer for layer in Layer if layer in work.layers or layer in touched]
    _count_time(work, document)
    work.save()
    may_claim = not document.gold_id and not selectors.other_claimant(document, user)
    if may_claim and not document.comments.filter(author=user, is_skip=True).exists():
        hold(document, user, Claim.WORKING, touched_at=timezone.now())
    return work.revisions.create(
        number=work.revision, author=user, request_id=request_id, change=change.model_dump(exclude_defaults=True)
    )


@transaction.atomic
def finish(*, document: Document, user: User, work_id: int | None, based_on: int) -> Work:
    """The first work to be finished is the document's gold. A later one is kept beside it."""
    selectors.work_to_open(document, user)  # refuses those who may not open the document
    document, work = _lock(document, user, work_id)
    if based_on != work.revision:
        raise ConflictError(STALE)
    if not work.finished_at:  # the schema may have grown, and an imported draft may have covered less
        asked = document.project.schema().layers
        work.layers = [layer for layer in Layer if layer in work.layers or layer in asked]
    if not work.layers:
        raise EventXError(
            Message(
                "This project has no labels yet, so there is nothing to finish.", "本项目还没有标签，无法完成文档。"
            )
        )
    if work.finished_at is None:
        _count_time(work, document)
        work.corrections = len(work.rejected) + sum(item.get("origin") in OWN_DOING for item in work.items)
        work.finished_at = timezone.now()
        work.save(update_fields=["layers", "finished_at", "active_seconds", "corrections"])
        if Document.objects.filter(id=document.id, gold=None).update(gold=work, **UNCLAIMED):
            learn_from_finished(document=document)
    return work


def _lock(document: Document, user: User, work_id: int | None) -> tuple[Document, Work]:
    """No `work_id` means the person's own work, which their first save creates."""
    document = Document.objects.select_for_update().get(id=document.id)
    if work_id is None:
        layers = {"layers": lambda: document.project.schema().layers}
        return document, Work.objects.get_or_create(document=document, annotator=user, defaults=layers)[0]
    work = document.works.filter(id=work_id).first()
    if work and (
        work.annotator_id == user.id
        or (work.id == document.gold_id and selectors.role_in(document.project, user) == Role.MANAGER)
    ):
        return document, work
    raise ForbiddenError(Message("This is not your work.", "这不是你的标注。"))


def _count_time(work: Work, document: Document) -> None:
    if document.touched_at and document.claimed_by_id == work.annotator_id and not work.finished_at:
        work.active_seconds += min((timezone.now() - document.touched_at).total_seconds(), LONGEST_PAUSE_SECONDS)


def _check(document: Document, items: list[ItemFields], before: list[ItemFields], schema: Schema) -> None:
    """What was there before passes, even if the schema changed just as it was saved."""
    fault = next(item_faults(document.text, items), None)
    for usage in () if fault else set(usages(items)).difference(usages(before)):
        fault = fault if schema.allows(usage) else describe_misuse(schema, usage)
    if fault:
        raise EventXError(Message("Not saved: ", "未保存：") + fault + Message(".", "。"))
    Record(document.name, document.text, items, list(Layer)).document()  # what cannot be exported must not be stored
