"""Reads: who may see what, and what counts as gold."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotate.errors import ForbiddenError
from annotate.models import Claim, Comment, Document, Project, Role, Suggestion, User, Work
from eventx import document as values
from eventx.messages import Message
from eventx.relabelling import conform
from eventx.splits import Split
from eventx.suggestions import Suggestions
from modeling.selection import Strategy

PAGE_OF_GOLD = 200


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


def is_open_to_suggestions(document: Document) -> bool:
    return not document.gold_id and document.split != Split.EVALUATION


def for_models(project: Project, split: Split) -> QuerySet[Document]:
    """The gold of a split, without what nearly copies a document of the evaluation set."""
    return gold(project).filter(split=split).exclude(copies_evaluation=True)


def to_check(project: Project) -> QuerySet[Document]:
    """For likely mistakes. Evaluation gold that a model helped to mend would flatter it."""
    return for_models(project, Split.TRAIN) | for_models(project, Split.DEV)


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
    return Q(claim_ends_at__gt=timezone.now())


def in_hand(project: Project) -> QuerySet[Document]:
    """Those that people have open or loaded ahead, and that a model may read."""
    held = open_to_suggestions(project).filter(is_claimed()).exclude(claim=Claim.ASSIGNED, touched_at=None)
    return held.order_by("-claim_ends_at")


def matches(search: str) -> Q:
    return Q(name__icontains=search) | Q(text__icontains=search) if search else Q()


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


def claimant(document: Document) -> User | None:
    return document.claimed_by if document.claim_ends_at and document.claim_ends_at > timezone.now() else None


def other_claimant(document: Document, user: User) -> User | None:
    return None if document.claimed_by_id == user.id else claimant(document)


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


def suggestions_for(document: Document) -> Suggestions | None:
    """None if no model has read it, or none may."""
    own = Suggestion.objects.filter(document=document).values("items", "runners_up")
    stored = is_open_to_suggestions(document) and own.first()
    return conform(Suggestions.model_validate(stored), document.project.schema()) if stored else None
