"""Reads: a person's projects, and a project's documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotate.models import (
    Batch,
    Claim,
    Document,
    Hold,
    Membership,
    Project,
    Role,
    Stage,
    Suggestion,
    TextVersion,
    User,
)
from annotate.models.documents import is_live
from annotate.prepared import Prepared, Slot
from eventx import document as values
from eventx.relabelling import conform
from eventx.splits import Split, hash_text
from eventx.suggestions import Suggestions
from modeling.selection import Strategy

PAGE_OF_GOLD = 200


def projects_of(user: User, *, deleted: bool = False) -> QuerySet[Project]:
    projects = Project.objects.filter(deleted_at__isnull=not deleted)
    roles = [Role.MANAGER] if deleted else Role.values
    return projects if user.is_superuser else projects.filter(memberships__user=user, memberships__role__in=roles)


def role_in(project: Project, user: User) -> str | None:
    if user.is_superuser:
        return Role.MANAGER
    return membership.role if (membership := membership_of.first(project, user)) else None


@Prepared
def membership_of(project: Slot, user: Slot) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user)


def project_and_role(id: int, user: User) -> tuple[Project, str] | None:
    if user.is_superuser:
        return (project, Role.MANAGER) if (project := _undeleted_project.first(id)) else None
    return (own.project, own.role) if (own := _membership_with_project.first(id, user)) else None


@Prepared
def _undeleted_project(id: Slot) -> QuerySet[Project]:
    return Project.objects.filter(id=id, deleted_at=None)


@Prepared
def _membership_with_project(project: Slot, user: Slot) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user, project__deleted_at=None).select_related("project")


def published(project: Project | Slot) -> QuerySet[Document]:
    """The archived ones too."""
    documents = project.documents if isinstance(project, Project) else Document.objects.filter(project=project)
    return documents.exclude(batch__in=Batch.objects.filter(project=project, is_published=False))


@Prepared
def published_document(project: Slot, id: Slot) -> QuerySet[Document]:
    return published(project).filter(id=id)


def earlier_wordings(project: Project) -> dict[str, str]:
    """The names of the documents whose typos were fixed, by the hash of each text that they no longer have."""
    names, fixed = {}, TextVersion.objects.filter(document__project=project).values("document")
    for document in Document.objects.filter(id__in=fixed):
        text = document.text
        for fix in reversed(document.fixes_since(1)):
            names[hash_text(text := fix.reverse().applied_to(text))] = document.name
    return names


def documents(project: Project) -> QuerySet[Document]:
    return published(project).filter(stage__in=(Stage.UNFINISHED, Stage.REVIEW, Stage.GOLD))


def evaluation_set(project: Project) -> QuerySet[Document]:
    """The archived ones too, which may come back. No model is to learn from a copy of any."""
    return published(project).filter(split=Split.EVALUATION)


def gold(project: Project) -> QuerySet[Document]:
    """`services.gold` decides which they are."""
    return published(project).filter(stage=Stage.GOLD)


def unfinished(project: Project) -> QuerySet[Document]:
    return published(project).filter(stage=Stage.UNFINISHED)


def open_to_suggestions(project: Project) -> QuerySet[Document]:
    """Models learn only from gold, so no model has been trained on any of these."""
    return unfinished(project).filter(was_gold=False).exclude(split=Split.EVALUATION)


def is_open_to_suggestions(document: Document) -> bool:
    return document.stage == Stage.UNFINISHED and not document.was_gold and document.split != Split.EVALUATION


def for_models(project: Project, split: Split) -> QuerySet[Document]:
    """The gold of a split, without what nearly copies a document of the evaluation set."""
    return gold(project).filter(split=split).exclude(copies_evaluation=True)


def to_check(project: Project) -> QuerySet[Document]:
    """For likely mistakes. Evaluation gold that a model helped to mend would flatter it."""
    return for_models(project, Split.TRAIN) | for_models(project, Split.DEV)


def locking(chosen: QuerySet[Document]) -> QuerySet[Document]:
    """Always in one order, so that two writers cannot each wait for the other."""
    return chosen.select_for_update(no_key=True).order_by("id")


def in_pages(chosen: QuerySet[Document]) -> Iterator[QuerySet[Document]]:
    """With no cursor left open: on SQLite, one would stop the caller from writing.

    The ids are read once, since SQLite would sort all of the documents again for each page.
    """
    ids = list(chosen.order_by("id").values_list("id", flat=True))
    for start in range(0, len(ids), PAGE_OF_GOLD):
        yield Document.objects.filter(id__in=ids[start : start + PAGE_OF_GOLD]).order_by("id")


def with_gold(gold_documents: QuerySet[Document]) -> Iterator[Document]:
    return (row for page in in_pages(gold_documents) for row in page.select_related("gold") if row.gold)


def labelled(gold_documents: QuerySet[Document]) -> Iterator[values.Document]:
    return (document.labelled() for document in with_gold(gold_documents))


def is_claimed(now: Slot | None = None) -> Q:
    return Q(free_at__gt=now or timezone.now())


def assignments(project: Project) -> QuerySet[Claim]:
    return project.claims.filter(is_live(), hold=Hold.ASSIGNED).exclude(document__stage=Stage.ARCHIVED)


def in_hand(project: Project) -> QuerySet[Document]:
    """Those that people have open or loaded ahead, and that a model may read."""
    claims = project.claims.filter(is_live()).exclude(hold=Hold.ASSIGNED, touched_at=None)
    return open_to_suggestions(project).filter(id__in=claims.values("document")).order_by("-free_at")


def in_queue_order(strategy: str, waiting: QuerySet[Document]) -> QuerySet[Document]:
    """The hash of a text orders at random, and so decides wherever no model has."""
    orders = {
        Strategy.RANDOM: ["text_hash"],
        Strategy.IN_ORDER: ["id"],
        Strategy.LEAST_CONFIDENT: ["-uncertainty", "id"],
    }
    return waiting.order_by(*orders.get(Strategy(strategy), ["-priority", "text_hash"]))


def in_random_order(waiting: QuerySet[Document]) -> QuerySet[Document]:
    """For the queue's random share, which leaves out known near-copies."""
    return waiting.filter(priority__gte=0).order_by("text_hash")


@dataclass(frozen=True)
class Counts:
    documents: int
    gold: int
    unfinished: int
    review: int
    archived: int
    evaluation_gold: int
    suggested: int


def counts(project: Project) -> Counts:
    stages = Counter(dict(published(project).values_list("stage").annotate(Count("id"))))
    return Counts(
        documents=stages.total() - stages[Stage.ARCHIVED],
        **{stage: stages[stage] for stage in Stage.values},
        evaluation_gold=gold(project).filter(split=Split.EVALUATION).count(),
        suggested=project.documents.filter(stage=Stage.UNFINISHED, uncertainty__gte=0).count(),
    )


def suggestions_for(document: Document) -> Suggestions | None:
    """None if no model has read it, or none may."""
    stored = is_open_to_suggestions(document) and _suggestion.first(document)
    return conform(Suggestions.model_validate(stored), document.project.schema()) if stored else None


@Prepared
def _suggestion(document: Slot) -> "QuerySet[Suggestion, Any]":
    return Suggestion.objects.filter(document=document).values("items", "runners_up")
