"""Fixing a typo in a document."""

from django.db import transaction
from django.db.models import Q

from annotate.errors import ConflictError
from annotate.models import Document, Mistake, Stage, Suggestion, User, Work
from annotate.models.learning import IMPORTED
from annotate.services import audit, claims, gold, revisions
from annotate.services.indexing import index_again
from annotate.services.work import lock
from eventx.adjudication import SETTLED
from eventx.changes import Change
from eventx.integrity import text_faults
from eventx.items import ITEMS, ItemFields
from eventx.messages import EventXError, Message
from eventx.splits import hash_text
from eventx.text_fixes import TextFix

NOT_THERE = Message("Those words are not there. Reload the document.", "该位置没有这些文字，请刷新文档。")
DELETES_A_LABEL = Message(
    "That would delete all the words of a label. Include a character beside them in the fix.",
    "这会删除某个标注的全部文字。请把相邻的字一并纳入修改。",
)


@transaction.atomic
def fix_text(*, document: Document, by: User, fix: TextFix) -> None:
    """Makes a new version of the text. Everyone's labels and comments follow it."""
    document = lock(document)
    if not document.text.startswith(fix.old, fix.start):
        raise ConflictError(NOT_THERE)
    text = fix.applied_to(document.text)
    if fault := next(text_faults(text), None):
        raise EventXError(Message("Not changed: ", "未修改：") + fault + Message(".", "。"))
    if same := document.project.documents.filter(text_hash=hash_text(text)).first():
        raise EventXError(Message(f"That is the text of {same.name}.", f"这与 {same.name} 的正文相同。"))
    if document.works.filter(batch__is_published=False).exists():
        raise ConflictError(
            Message("An import is labelling this document. Try again after it.", "正在为此文档导入标注，请稍后再试。")
        )
    disputed = gold.merge_of(document, claims.handed_in(document))
    version = document.text_versions.create(number=document.text_version + 1, author=by, **fix._asdict()).number
    for work in document.works.all():
        # Even if nothing moved: an open editor must learn of the fix, and a model of the new words.
        change = _following(fix, work, document)
        work.first_items = work.first_items and [own for own in map(fix.item, work.first_items) if not _is_emptied(own)]
        revisions.append(document, work, change, by, text_version=version)
    document.text, document.text_hash, document.details = text, hash_text(text), fix.details(document.details)
    document.text_version, document.copies_evaluation, document.characters = version, None, ""
    document.save()
    if document.stage == Stage.REVIEW:  # the reviewer's draft stays, unless the fix has changed what is disputed
        document.works.filter(kind=Work.Kind.VERDICT).update(basis=gold.basis_of(claims.handed_in(document), disputed))
        gold.settle(document)
    for comment in document.comments.all():
        if comment.start is not None and comment.end is not None:
            comment.start, comment.end = fix.stretch(comment.start, comment.end)
            comment.save()
    _move_suggestions(document, fix)
    document.mistakes.filter(state=Mistake.State.OPEN).delete()
    index_again(document=document)
    audit.record_on(document, by, Message(f"Changed “{fix.old}” to “{fix.new}”", f"将“{fix.old}”改为“{fix.new}”"))


def _following(fix: TextFix, work: Work, document: Document) -> Change:
    """The labels move, and so do the rejections of a model's suggestions, which it will make again."""
    items = work.current_items(document.project.merges)
    moved = [new for old in items if (new := fix.item(old)) != old]
    if any(map(_is_emptied, moved)):
        raise EventXError(DELETES_A_LABEL)
    before = set() if Suggestion.objects.filter(document=document, lineup=IMPORTED).exists() else set(work.rejected)
    own = {item["id"] for item in items}
    after = {id if id.startswith(SETTLED) else fix.suggestion_id(id, own) for id in before}
    return Change(put=ITEMS.validate_python(moved), reject=sorted(after - before), restore=sorted(before - after))


def _is_emptied(item: ItemFields) -> bool:
    return "start" in item and item["start"] >= item["end"]


def _move_suggestions(document: Document, fix: TextFix) -> None:
    """A model's are made again. Those from a file cannot be."""
    Suggestion.objects.filter(~Q(lineup=IMPORTED), document=document).delete()
    for suggestion in Suggestion.objects.filter(document=document):
        suggestion.items = [item for item in map(fix.item, suggestion.items) if not _is_emptied(item)]
        suggestion.save()
