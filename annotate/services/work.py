"""Saving and finishing a person's work."""

from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Claim, Document, Revision, Role, User, Work
from annotate.models.documents import UNCLAIMED
from annotate.models.work import ITEMS
from annotate.services.learning import learn_from_finished
from annotate.services.queue import hold
from eventx.changes import Annotation, Change
from eventx.document import Layer
from eventx.integrity import item_faults
from eventx.items import LAYER_OF, Item, assemble
from eventx.messages import EventXError, Message
from eventx.schema import describe_misuse, usages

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
    annotation = work.annotation().after(change)
    _check(document, annotation)
    work.revision += 1
    work.items, work.rejected = ITEMS.dump_python(annotation.items), sorted(annotation.rejected)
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
        work.save(update_fields=["finished_at", "active_seconds", "corrections"])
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


def _check(document: Document, annotation: Annotation) -> None:
    fault = next(item_faults(document.text, annotation.items), None) or _schema_fault(document, annotation.items)
    if fault:
        raise EventXError(Message("Not saved: ", "未保存：") + fault + Message(".", "。"))
    assemble(document.unlabelled(), annotation.items, list(Layer))  # what cannot be exported must not be stored


def _schema_fault(document: Document, items: list[Item]) -> Message | None:
    schema = document.project.schema()
    return next((describe_misuse(schema, usage) for usage in set(usages(items)) if not schema.allows(usage)), None)
