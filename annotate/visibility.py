"""What a person may see of a document. An annotator never sees another's labels."""

from django.utils import timezone

from annotate import selectors
from annotate.errors import ForbiddenError
from annotate.models import Comment, Document, Hold, Stage, User, Work
from annotate.models.comments import comments_on
from annotate.models.projects import REVIEWING_ROLES
from annotate.models.work import work_of, work_on
from annotate.services.claims import people_wanted
from eventx.adjudication import Difference, Differences, differences
from eventx.messages import Message

FINISHED = Message("Someone else has finished this document.", "这篇文档已由他人完成。")
CLAIMED = Message("Someone else is working on this document.", "这篇文档正由他人标注。")
UNASSIGNED = Message("This document has not been assigned to you.", "这篇文档没有分配给你。")


def may_review(document: Document, user: User) -> bool:
    return selectors.role_in(document.project, user) in REVIEWING_ROLES


def work_to_open(document: Document, user: User, *, own: bool = False) -> Work | None:
    """A reviewer gets the gold, or the verdict that waits, unless they ask for their `own` work."""
    if not own and may_review(document, user) and (shared := shared_work(document)):
        return shared
    work = work_of.first(document, user)
    if not (work or may_review(document, user)):
        require_place(document, user)
    return work


def shared_work(document: Document) -> Work | None:
    """The one that any reviewer may edit."""
    if document.stage == Stage.REVIEW:
        return document.works.get(kind=Work.Kind.VERDICT)
    return work_on.first(document, document.gold_id) if document.gold_id else None


def require_place(document: Document, user: User) -> None:
    """For an annotator who has no work on it yet."""
    if document.claim_of(user):
        return
    if document.stage != Stage.UNFINISHED:
        raise ForbiddenError(FINISHED)
    if document.project.is_by_assignment:
        raise ForbiddenError(UNASSIGNED)
    if is_full(document):
        raise ForbiddenError(CLAIMED)


def is_full(document: Document) -> bool:
    return document.free_at is not None and document.free_at > timezone.now()


def rival(document: Document, user: User) -> User | None:
    """Whoever has the place that this person would take."""
    live = [claim for claim in document.all_claims() if claim.is_live] if is_full(document) else []
    return live[0].user if live and all(claim.user_id != user.id for claim in live) else None


def comments_for(document: Document, user: User) -> list[Comment]:
    """Where others have labelled it too, a comment could give their labels away."""
    comments = comments_on(document)
    if not comments or may_review(document, user) or not is_shared(document, user):
        return comments
    return [comment for comment in comments if user.id in (comment.author_id, comment.addressee_id)]


def is_shared(document: Document, user: User) -> bool:
    others = document.works.exclude(annotator=user).exclude(kind=Work.Kind.VERDICT)
    alongside = document.claims.exclude(user=user).filter(hold=Hold.ASSIGNED)
    return people_wanted(document) > 1 or others.exists() or alongside.exists()


def is_locked(document: Document, work: Work, user: User) -> bool:
    """What a person has handed in stays as it is once a reviewer has begun on it, or it has been scored."""
    if not (work.annotator_id and work.finished_at):
        return False
    if work.id == document.gold_id:
        return bool(work.reviewer_id) and not may_review(document, user)
    if work.kind == Work.Kind.TEST or work.is_set_aside:
        return True
    verdicts = document.works.filter(kind=Work.Kind.VERDICT, is_set_aside=False)
    return document.stage != Stage.UNFINISHED and verdicts.exclude(reviewer=None, finished_at=None).exists()


def reviewers_changes(document: Document, work: Work | None, user: User) -> Differences | None:
    """On a shared document the reviewer's versions may be another annotator's, so only the person's own are given."""
    if not work or work.annotator_id != user.id or work.kind != Work.Kind.OWN or work.is_set_aside:
        return None
    if not (work.is_returned or work.finished_at):
        return None
    reviewed = document.works.filter(is_set_aside=False, reviewer__isnull=False).first()
    if not reviewed or not (work.is_returned or reviewed.finished_at):
        return None
    project = document.project
    before, after = (
        own.annotation(project.merges).items for own in (work.unaided() if reviewed == work else work, reviewed)
    )
    found = differences(document.text, before, after, project.schema())
    if not is_shared(document, user):
        return found
    if not reviewed.finished_at:  # it is still a draft, and lacks whatever is disputed
        return None
    own = [Difference(before=change.before, after=None) for change in found.changes if change.before]
    return Differences(changes=own, spans=[item for item in before if not item.is_link])
