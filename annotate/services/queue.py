"""Handing out documents."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate import selectors
from annotate.models import Comment, Document, Project, Split, User

EVALUATION_EVERY = 10
RESERVED_FOR = timedelta(minutes=20)


@transaction.atomic
def claim_next(*, project: Project, user: User) -> Document | None:
    """What the person left unfinished; else the least certain document, and each tenth time an evaluation one."""
    document = _next(project, user)
    if document:
        Document.objects.filter(id=document.id).update(claimed_by=user, claimed_at=timezone.now())
    return document


@transaction.atomic
def reserve_next(*, project: Project, user: User, after: int) -> Document | None:
    """Briefly holds the document to follow the open one, so that the editor can load it ahead.

    The open one was reserved in this way too, and so becomes a full claim.
    """
    now = timezone.now()
    if not selectors.unfinished(project).filter(id=after, claimed_by=user).update(claimed_at=now):
        return None
    document = _next(project, user, after)
    if document:
        claimed_at = now - selectors.CLAIM_LAPSES_AFTER + RESERVED_FOR
        if document.claimed_by_id == user.id and document.claimed_at:
            claimed_at = max(claimed_at, document.claimed_at)
        Document.objects.filter(id=document.id).update(claimed_by=user, claimed_at=claimed_at)
    return document


def _next(project: Project, user: User, after: int | None = None) -> Document | None:
    skipped = Comment.objects.filter(author=user, is_skip=True).values("document_id")
    unfinished = selectors.unfinished(project).exclude(id__in=skipped).exclude(id=after or 0)
    unfinished = unfinished.select_for_update(skip_locked=True, of=["self"])
    free = unfinished.filter(Q(claimed_by=None) | Q(claimed_at__lt=timezone.now() - selectors.CLAIM_LAPSES_AFTER))
    evaluation = free.filter(split=Split.EVALUATION).order_by("text_hash")
    least_certain = free.exclude(split=Split.EVALUATION).order_by("-uncertainty", "id")
    finished = user.works.filter(document__project=project, finished_at__isnull=False).count() + bool(after)
    is_evaluations_turn = finished % EVALUATION_EVERY == EVALUATION_EVERY - 1
    candidates: list[QuerySet[Document]] = [
        unfinished.filter(claimed_by=user).order_by("-claimed_at"),
        *((evaluation, least_certain) if is_evaluations_turn else (least_certain, evaluation)),
    ]
    return next(filter(None, (documents.first() for documents in candidates)), None)
