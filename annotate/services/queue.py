"""Handing out documents."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate import selectors
from annotate.models import Claim, Comment, Document, Project, User
from eventx.messages import Message
from eventx.splits import Split
from modeling.selection import Strategy, is_random_turn

EVALUATION_EVERY = 10
LASTS = {
    Claim.ASSIGNED: timedelta(days=3650),
    Claim.WORKING: timedelta(hours=24),
    Claim.AHEAD: timedelta(minutes=20),
    Claim.LOOKING: timedelta(minutes=20),
}

AT_RANDOM = Message("Drawn at random.", "随机抽取。")
RANDOM_SHARE = Message(
    "Drawn at random, as a share of documents is, to catch what the model is wrongly sure of.",
    "随机抽取。部分文档会这样选出，以发现模型自信却出错的地方。",
)
IN_ORDER = Message("The next in the order of import.", "按导入顺序的下一篇。")
UNREAD = Message("No model has ranked it yet.", "还没有模型为它排序。")

Source = tuple[QuerySet[Document], Message | None]


@transaction.atomic
def claim_next(*, project: Project, user: User) -> Document | None:
    """What the person left unfinished; else the head of the queue, and each tenth time an evaluation document."""
    if document := _next(project, user):
        hold(document, user, Claim.WORKING, reason=document.reason, touched_at=timezone.now())
    return document


@transaction.atomic
def reserve_next(*, project: Project, user: User, after: int) -> Document | None:
    """Holds the open document, and briefly the one to follow it, so that the editor can load that ahead."""
    opened = selectors.unfinished(project).select_for_update(of=["self"]).filter(id=after).first()
    if not opened or selectors.other_claimant(opened, user):
        return None
    is_own = opened.claimed_by_id == user.id
    is_served = is_own and opened.claim != Claim.LOOKING
    opened_at = (is_own and opened.touched_at) or timezone.now()
    hold(opened, user, Claim.WORKING if is_served else Claim.LOOKING, touched_at=opened_at)
    document = _next(project, user, after) if is_served else None
    if document and (document.claimed_by_id, document.claim) != (user.id, Claim.WORKING):
        hold(
            document,
            user,
            Claim.AHEAD,
            reason=document.reason,
            touched_at=document.touched_at if document.claimed_by_id == user.id else None,
        )
    return document


def hold(document: Document, user: User, claim: Claim, **fields: object) -> None:
    """An assignment outlasts any other claim of the same person."""
    claim = Claim.ASSIGNED if (document.claimed_by_id, document.claim) == (user.id, Claim.ASSIGNED) else claim
    ends_at = timezone.now() + LASTS[claim]
    Document.objects.filter(id=document.id).update(claimed_by=user, claim=claim, claim_ends_at=ends_at, **fields)


def reason_for(project: Project, document: Document) -> Message:
    """Why the queue's order has it where it is."""
    strategy = Strategy(project.strategy)
    if strategy in (Strategy.RANDOM, Strategy.IN_ORDER):
        return AT_RANDOM if strategy == Strategy.RANDOM else IN_ORDER
    if strategy == Strategy.LEAST_CONFIDENT and document.uncertainty >= 0:
        share = f"{document.uncertainty:.0%}"
        return Message(f"The model expects {share} of its suggestions to be wrong.", f"模型预计其建议有 {share} 出错。")
    return Message(**document.reason) if strategy.is_ranked and document.priority and document.reason else UNREAD


def _next(project: Project, user: User, after: int | None = None) -> Document | None:
    skipped = Comment.objects.filter(author=user, is_skip=True).values("document_id")
    unfinished = selectors.unfinished(project).exclude(id__in=skipped).exclude(id=after or 0)
    unfinished = unfinished.select_for_update(skip_locked=True, of=["self"])
    own = unfinished.filter(claimed_by=user).exclude(claim=Claim.LOOKING)
    if document := own.filter(touched_at__isnull=False).order_by("-touched_at").first() or own.order_by("id").first():
        return document
    finished = user.works.filter(document__project=project, finished_at__isnull=False).count() + bool(after)
    for documents, reason in _sources(
        project, unfinished.filter(~selectors.is_claimed() | Q(claimed_by=user)), finished
    ):
        if document := documents.first():
            document.reason = (
                None if document.split == Split.EVALUATION else asdict(reason or reason_for(project, document))
            )
            return document
    return None


def _sources(project: Project, free: QuerySet[Document], finished: int) -> list[Source]:
    """In the order to try them, for someone who has finished this many."""
    evaluation: Source = free.filter(split=Split.EVALUATION).order_by("text_hash"), None
    to_learn_from = free.exclude(split=Split.EVALUATION)
    sources: list[Source] = [(selectors.in_queue_order(project, to_learn_from), None)]
    if is_random_turn(Strategy(project.strategy), finished):
        sources.insert(0, (selectors.in_random_order(to_learn_from), RANDOM_SHARE))
    is_evaluations_turn = finished % EVALUATION_EVERY == EVALUATION_EVERY - 1
    return [evaluation, *sources] if is_evaluations_turn else [*sources, evaluation]
