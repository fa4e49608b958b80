"""Handing out documents."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate import selectors
from annotate.models import Document, Project, Split, User

EVALUATION_EVERY = 10


@transaction.atomic
def claim_next(*, project: Project, user: User) -> Document | None:
    """What the person left unfinished; else the least certain document, and each tenth time an evaluation one."""
    unfinished = selectors.unfinished(project).select_for_update(skip_locked=True, of=["self"])
    free = unfinished.filter(
        Q(claimed_by=None) | Q(claimed_by=user) | Q(claimed_at__lt=timezone.now() - selectors.CLAIM_LAPSES_AFTER)
    )
    evaluation = free.filter(split=Split.EVALUATION).order_by("text_hash")
    least_certain = free.exclude(split=Split.EVALUATION).order_by("-uncertainty", "id")
    candidates: list[QuerySet[Document]] = [
        unfinished.filter(claimed_by=user).order_by("claimed_at"),
        *((evaluation, least_certain) if _is_evaluations_turn(project, user) else (least_certain, evaluation)),
    ]
    for documents in candidates:
        if document := documents.first():
            Document.objects.filter(id=document.id).update(claimed_by=user, claimed_at=timezone.now())
            return document
    return None


def _is_evaluations_turn(project: Project, user: User) -> bool:
    finished = user.works.filter(document__project=project, finished_at__isnull=False).count()
    return finished % EVALUATION_EVERY == EVALUATION_EVERY - 1
