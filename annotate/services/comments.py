"""Commenting on a document, and skipping one."""

from django.db import transaction

from annotate import selectors, visibility
from annotate.errors import ForbiddenError
from annotate.models import Comment, Document, Role, Stage, User
from annotate.services import claims, gold
from annotate.services.indexing import start_indexing
from annotate.services.work import lock
from eventx.messages import EventXError, Message


@transaction.atomic
def add_comment(
    *, document: Document, user: User, text: str, start: int | None, end: int | None, is_skip: bool
) -> Comment:
    """A skip hands the document back to the queue, for everyone but this person. Their work on it is kept."""
    document = lock(document)
    visibility.work_to_open(document, user)  # refuses those who may not open the document
    if (start, end) != (None, None) and (start is None or end is None or not start < end <= len(document.text)):
        raise EventXError(Message("The comment is on no stretch of this text.", "批注的范围不在正文之内。"))
    if is_skip:
        # The claim stays, lapsed, so that they can open the document to take the skip back.
        claims.lapse(document.claims.filter(user=user))
        gold.settle(document)
        start_indexing(project=document.project)
    return document.comments.create(
        author=user, text=text, start=start, end=end, is_skip=is_skip, is_in_review=document.stage == Stage.REVIEW
    )


def delete_comment(*, comment: Comment, user: User) -> None:
    if comment.author_id != user.id and selectors.role_in(comment.document.project, user) != Role.MANAGER:
        raise ForbiddenError(Message("This is not your comment.", "这不是你的批注。"))
    comment.delete()
