"""Reads: a person's projects, and a project's documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotate.models import Document, Hold, Project, Role, Stage, Suggestion, User
from eventx import document as values
from eventx.relabelling import conform
from eventx.splits import Split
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
    return project.memberships.filter(user=user).values_list("role", flat=True).first()


def published(project: Project) -> QuerySet[Document]:
    """The archived ones too."""
    return project.documents.exclude(batch__in=project.batches.filter(is_published=False))


def documents(project: Project) -> QuerySet[Document]:
    return published(project).filter(stage__in=(Stage.UNFINISHED, Stage.REVIEW, Stage.GOLD))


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


def is_claimed() -> Q:
    return Q(free_at__gt=timezone.now())


def in_hand(project: Project) -> QuerySet[Document]:
    """Those that people have open or loaded ahead, and that a model may read."""
    claims = project.claims.filter(ends_at__gt=timezone.now()).exclude(hold=Hold.ASSIGNED, touched_at=None)
    return open_to_suggestions(project).filter(id__in=claims.values("document")).order_by("-free_at")


def in_queue_order(project: Project, waiting: QuerySet[Document]) -> QuerySet[Document]:
    """The hash of a text orders at random, and so decides wherever no model has."""
    orders = {
        Strategy.RANDOM: ["text_hash"],
        Strategy.IN_ORDER: ["id"],
        Strategy.LEAST_CONFIDENT: ["-uncertainty", "id"],
    }
    return waiting.order_by(*orders.get(Strategy(project.strategy), ["-priority", "text_hash"]))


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
    own = Suggestion.objects.filter(document=document).values("items", "runners_up")
    stored = is_open_to_suggestions(document) and own.first()
    return conform(Suggestions.model_validate(stored), document.project.schema()) if stored else None
