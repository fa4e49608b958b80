"""Saving and finishing a person's work."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotate import selectors, visibility
from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Claim, Document, Hold, Revision, Stage, User, Work
from annotate.models.comments import skips_of
from annotate.models.work import work_on
from annotate.prepared import Prepared, Slot
from annotate.services import audit, claims, gold, revisions
from annotate.services.indexing import index_again
from annotate.services.learning import learn_from_finished
from eventx.changes import Change
from eventx.document import Layer
from eventx.formats.record import Record
from eventx.integrity import item_faults
from eventx.items import ITEMS, LINK_KINDS, ItemFields, as_fields
from eventx.messages import EventXError, Message
from eventx.relabelling import Relabelling
from eventx.schema import Schema, describe_misuse, usages

OWN_DOING = ("drawn", "corrected")
LONGEST_PAUSE_SECONDS = 120
STALE = Message("This document has been saved from elsewhere meanwhile.", "这篇文档刚刚在别处保存过。")
LOCKED = Message(
    "Not saved: you have handed this document in, and it has been taken up since.",
    "未保存：这篇文档你已提交，且已被处理。",
)
NOT_IN_REVIEW = Message("This document no longer waits for review.", "这篇文档已不在待审核之列。")
NO_LABELS = Message(
    "This project has no labels yet, so there is nothing to finish.", "本项目还没有标签，无法完成文档。"
)


@transaction.atomic
def save_revision(
    *,
    document: Document,
    user: User,
    work_id: int | None,
    based_on: int,
    change: Change,
    request_id: str = "",
    text_version: int | None = None,
) -> Revision:
    """Append a revision, unless another tab has saved since `based_on`. Its offsets count in `text_version`."""
    document, work, claim = _lock(document, user, work_id)
    if request_id and (first_copy := _revision_sent_as.first(work, request_id)):
        return first_copy
    if based_on != work.revision:
        raise ConflictError(STALE)
    if visibility.is_locked(document, work, user):
        raise EventXError(LOCKED)
    schema = document.project.schema()
    merges = document.project.merges = Relabelling.of_merges(schema)
    put = sent = as_fields(change.put)
    for fix in document.fixes_since(text_version or document.text_version):
        put = [fix.item(item) for item in put]
    if (put := merges(put)) is not sent:
        change = change.model_copy(update={"put": ITEMS.validate_python(put)})
    before = work.current_items(merges)
    _count_time(work, claim)
    if work.annotator_id not in (None, user.id):
        work.first_items = work.unaided().items
    if work.kind == Work.Kind.VERDICT or work.annotator_id not in (None, user.id):
        work.reviewer = user
    revision = revisions.append(document, work, change, user, request_id=request_id)
    _check(document, work.items, before, schema)
    if work.finished_at:
        _note_late_edit(document, work, user)
    else:
        _keep_place(document, work, user, claim)
    return revision


@transaction.atomic
def finish(*, document: Document, user: User, work_id: int | None, based_on: int) -> Work:
    """Hands a person's work in, or approves a verdict."""
    document, work, claim = _lock(document, user, work_id)
    if based_on != work.revision:
        raise ConflictError(STALE)
    if work.finished_at:
        return work
    # The schema may have grown, and an imported draft may have covered less.
    asked = document.project.schema().layers
    work.layers = [layer for layer in Layer if layer in work.layers or layer in asked]
    if not work.layers:
        raise EventXError(NO_LABELS)
    _count_time(work, claim)
    if work.kind == Work.Kind.VERDICT:
        _require_settled(document, work)
        work.reviewer = user
    else:
        _count_decisions(document, work)
    work.finished_at, work.is_returned, old_gold = timezone.now(), False, document.gold_id
    work.is_set_aside &= not claim  # a draft from before the document was reopened must not replace its gold
    work.save()
    document.claims.filter(user=user).delete()
    if work.kind == Work.Kind.TEST:
        document.project.memberships.filter(user=user, tests_left__gt=0).update(tests_left=F("tests_left") - 1)
    gold.settle(document)
    index_again(document=document)
    what = Message("Approved", "审核通过") if work.kind == Work.Kind.VERDICT else Message("Finished", "完成标注")
    audit.record_on(document, user, what, is_routine=True)
    if document.gold_id not in (None, old_gold):
        learn_from_finished(document=document)
    return work


def lock(document: Document) -> Document:
    """Its row as it is now, held until the transaction ends."""
    [locked] = _locked_document(document)
    locked.project = document.project
    return locked


@Prepared
def _locked_document(id: Slot) -> QuerySet[Document]:
    return Document.objects.select_for_update(no_key=True).filter(id=id)


@Prepared
def _revision_sent_as(work: Slot, request_id: Slot) -> QuerySet[Revision]:
    return Revision.objects.filter(work=work, request_id=request_id)


def _check(document: Document, items: list[ItemFields], before: list[ItemFields], schema: Schema) -> None:
    """What was there before passes, even if the schema changed just as it was saved."""
    fault = next(item_faults(document.text, items), None)
    for usage in () if fault else set(usages(items)).difference(usages(before)):
        fault = fault if schema.allows(usage) else describe_misuse(schema, usage)
    if fault:
        raise EventXError(Message("Not saved: ", "未保存：") + fault + Message(".", "。"))
    Record(document.name, document.text, items, list(Layer)).document()  # what cannot be exported must not be stored


def _lock(document: Document, user: User, work_id: int | None) -> tuple[Document, Work, Claim | None]:
    """No `work_id` means the person's own work, which their first save creates."""
    document = lock(document)
    claim = document.claim_of(user)
    if work_id is None:
        work = visibility.work_to_open(document, user, own=True)
        kind, project = Work.Kind.TEST if claim and claim.is_test else Work.Kind.OWN, document.project
        layers = [] if work else project.schema().layers
        return document, work or document.works.create(project=project, annotator=user, kind=kind, layers=layers), claim
    work = work_on.first(document, work_id)
    if work and work.annotator_id == user.id:
        return document, work, claim
    # A verdict takes edits that were on their way when the document left review.
    if (
        work
        and (work.id == document.gold_id or work.kind == Work.Kind.VERDICT)
        and visibility.may_review(document, user)
    ):
        return document, work, claim
    raise ForbiddenError(Message("This is not your work.", "这不是你的标注。"))


def _keep_place(document: Document, work: Work, user: User, claim: Claim | None) -> None:
    if work.kind == Work.Kind.VERDICT:
        how, has_place = Hold.REVIEWING, document.stage == Stage.REVIEW
    else:
        how, has_place = Hold.WORKING, document.stage == Stage.UNFINISHED or bool(claim and claim.is_test)
    if not has_place:
        return
    if claim and claims.is_fresh(claim, document, how):
        claim.touched_at = timezone.now()
        claim.save(update_fields=["touched_at"])
        return
    if not (skips_of(document, user, in_review=how == Hold.REVIEWING) or visibility.rival(document, user)):
        claims.hold(document, user, how, touched_at=timezone.now())


def _note_late_edit(document: Document, work: Work, user: User) -> None:
    """A reviewer's edit of the gold is gold. An annotator's goes through the rule again."""
    is_gold = work.id == document.gold_id
    if not (is_gold and visibility.may_review(document, user)):
        document.gold = None
        gold.settle(document)
    index_again(document=document)
    if is_gold:
        audit.record_on(document, user, Message("Edited the gold", "修改了金标"))


def _require_settled(document: Document, verdict: Work) -> None:
    if document.stage != Stage.REVIEW:
        raise EventXError(NOT_IN_REVIEW)
    merged = gold.merge_of(document, works := claims.handed_in(document))
    if works and verdict.basis != gold.basis_of(works, merged):
        raise EventXError(
            Message("The schema has just changed. Reload the document.", "标注体系刚刚有改动，请刷新文档。")
        )
    if left := len(merged.unsettled(verdict.annotation(document.project.merges))):
        raise EventXError(Message(f"Disagreements are still unsettled: {left}.", f"还有 {left} 处分歧未裁定。"))


def _count_time(work: Work, claim: Claim | None) -> None:
    if claim and claim.touched_at and not work.finished_at:
        work.active_seconds += min((timezone.now() - claim.touched_at).total_seconds(), LONGEST_PAUSE_SECONDS)


def _count_decisions(document: Document, work: Work) -> None:
    work.corrections = len(work.rejected) + sum(item.get("origin") in OWN_DOING for item in work.items)
    suggestions = selectors.suggestions_for(document)
    if not work.is_returned and (suggestions or (document.text_version > 1 and not document.was_gold)):
        shown = {item.id for item in suggestions.items} if suggestions else set()  # fixing the text drops them
        # An older model's spans count too. A link that no model offered is the editor's guess.
        taken = [own for own in work.items if own["id"] in shown or own["kind"] not in LINK_KINDS]
        work.accepted = sum(own.get("origin") == "accepted" for own in taken)
        work.offered = work.accepted + sum(own.get("origin") == "corrected" for own in taken)
        work.offered += len(shown.intersection(work.rejected).difference(own["id"] for own in work.items))
