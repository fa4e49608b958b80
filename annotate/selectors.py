"""Reads: who may see what, and what counts as gold."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotate.errors import ForbiddenError
from annotate.models import Comment, Document, Project, Role, Split, Suggestion, User, Work
from eventx import document as values
from eventx.items import assemble
from eventx.messages import Message
from eventx.suggestions import Suggestions

PAGE_OF_GOLD = 200
CLAIM_LAPSES_AFTER = timedelta(hours=24)


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(memberships__user=user)


def role_in(project: Project, user: User) -> str | None:
    if user.is_superuser:
        return Role.MANAGER
    return project.memberships.filter(user=user).values_list("role", flat=True).first()


def documents(project: Project) -> QuerySet[Document]:
    return project.documents.filter(batch__is_published=True)


def documents_listed_for(project: Project, user: User) -> QuerySet[Document]:
    listed = documents(project)
    return (
        listed
        if role_in(project, user) == Role.MANAGER
        else listed.filter(
            Q(id__in=user.works.values("document")) | Q(id__in=Comment.objects.filter(author=user).values("document"))
        )
    )


def gold(project: Project) -> QuerySet[Document]:
    return documents(project).filter(gold__isnull=False)


def unfinished(project: Project) -> QuerySet[Document]:
    return documents(project).filter(gold__isnull=True)


def open_to_suggestions(project: Project) -> QuerySet[Document]:
    """Models learn only from gold, so no model has been trained on any of these."""
    return unfinished(project).exclude(split=Split.EVALUATION)


def labelled(gold_documents: QuerySet[Document]) -> Iterator[values.Document]:
    """A page at a time, with no cursor left open: on SQLite, one would stop the caller from writing."""
    last_id = 0
    while page := list(gold_documents.filter(id__gt=last_id).select_related("gold").order_by("id")[:PAGE_OF_GOLD]):
        last_id = page[-1].id
        for document in page:
            if document.gold:
                yield assemble(document.unlabelled(), document.gold.annotation().items, document.gold.layers)


@dataclass(frozen=True)
class Counts:
    documents: int
    gold: int
    evaluation_gold: int
    suggested: int


def counts(project: Project) -> Counts:
    is_gold = Q(gold__isnull=False)
    totals = documents(project).aggregate(
        all=Count("id"),
        finished=Count("id", filter=is_gold),
        evaluation=Count("id", filter=is_gold & Q(split=Split.EVALUATION)),
    )
    suggested = project.documents.filter(gold__isnull=True, uncertainty__gte=0).count()
    return Counts(totals["all"], totals["finished"], totals["evaluation"], suggested)


def other_claimant(document: Document, user: User) -> User | None:
    is_live = document.claimed_at is not None and document.claimed_at > timezone.now() - CLAIM_LAPSES_AFTER
    return document.claimed_by if is_live and document.claimed_by_id != user.id else None


def work_to_open(document: Document, user: User, *, own: bool = False) -> Work | None:
    """A manager gets the gold if there is any, unless they ask for their `own` work. Anyone else gets their own."""
    is_manager = role_in(document.project, user) == Role.MANAGER
    if is_manager and document.gold and not own:
        return document.gold
    work = document.works.filter(annotator=user).first()
    if not work and not is_manager and document.gold_id:
        raise ForbiddenError(Message("Someone else has finished this document.", "这篇文档已由他人完成。"))
    if not work and not is_manager and other_claimant(document, user):
        raise ForbiddenError(Message("Someone else is working on this document.", "这篇文档正由他人标注。"))
    return work


def suggestions_for(document: Document) -> Suggestions:
    is_open = not document.gold_id and document.split != Split.EVALUATION
    stored = is_open and Suggestion.objects.filter(document=document).values("items", "runners_up").first()
    return Suggestions.model_validate(stored) if stored else Suggestions(items=[])
