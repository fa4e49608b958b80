"""Saving and finishing a person's work."""

from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Document, Revision, Role, User, Work
from annotate.models.work import ITEMS
from annotate.services.learning import count_finished
from eventx.changes import Annotation, Change
from eventx.document import Layer
from eventx.integrity import item_faults
from eventx.items import LAYER_OF, Item, assemble
from eventx.messages import EventXError, Message
from eventx.schema import describe_misuse, usages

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
    work.save()
    may_claim = not document.gold_id and document.claimed_by_id in (None, user.id)
    if may_claim and not document.comments.filter(author=user, is_skip=True).exists():
        Document.objects.filter(id=document.id).update(claimed_by=user, claimed_at=timezone.now())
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
        work.finished_at = timezone.now()
        work.save(update_fields=["finished_at"])
        if Document.objects.filter(id=document.id, gold=None).update(gold=work, claimed_by=None, claimed_at=None):
            count_finished(document=document)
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


def _check(document: Document, annotation: Annotation) -> None:
    fault = next(item_faults(document.text, annotation.items), None) or _schema_fault(document, annotation.items)
    if fault:
        raise EventXError(Message("Not saved: ", "未保存：") + fault + Message(".", "。"))
    assemble(document.unlabelled(), annotation.items, list(Layer))  # what cannot be exported must not be stored


def _schema_fault(document: Document, items: list[Item]) -> Message | None:
    schema = document.project.schema()
    return next((describe_misuse(schema, usage) for usage in set(usages(items)) if not schema.allows(usage)), None)
