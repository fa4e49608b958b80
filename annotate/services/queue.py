"""Handing out documents."""

from dataclasses import asdict
from typing import Literal

from django.db import transaction
from django.db.models import Exists, Func, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate import selectors, visibility
from annotate.models import Claim, Comment, Document, Hold, Project, Stage, User, Work
from annotate.models.documents import is_live
from annotate.prepared import Prepared, Slot
from annotate.reasons import RANDOM_SHARE, SHARED, reason_for
from annotate.services.claims import hold
from eventx.messages import Message
from eventx.splits import Split
from modeling.selection import Strategy, is_random_turn

EVALUATION_EVERY = 10
TEST_EVERY = 3
CLAIMS_TRIED = 5  # one may be open already, and others locked

Source = Literal["shared", "evaluation", "random share", "head"]
REASONS: dict[Source, Message] = {"shared": SHARED, "random share": RANDOM_SHARE}


@transaction.atomic
def claim_next(*, project: Project, user: User) -> Document | None:
    """What the person holds; else the head of the queue, and each tenth time an evaluation document."""
    if not (document := _next(project, user)) and _wait_for_one(project, user, Stage.UNFINISHED):
        document = _next(project, user)
    if document:
        hold(document, user, Hold.WORKING, touched_at=timezone.now(), is_test=document.stage == Stage.GOLD)
    return document


@transaction.atomic
def reserve_next(*, project: Project, user: User, after: int) -> Document | None:
    """Holds the open document, and briefly the one to follow it, so that the editor can load that ahead."""
    opened = _locking(selectors.published(project), skip_locked=False).filter(id=after).first()
    if not opened or visibility.rival(opened, user):
        return None
    claim = opened.claim_of(user)
    if opened.stage != Stage.UNFINISHED and not (claim and claim.is_test):
        return None
    work = visibility.work_to_open(opened, user, own=True)
    if work and work.finished_at:
        return None
    is_served = claim and claim.hold != Hold.LOOKING
    opened_at = (claim and claim.touched_at) or timezone.now()
    hold(opened, user, Hold.WORKING if is_served else Hold.LOOKING, touched_at=opened_at)
    document = _next(project, user, opened) if is_served else None
    if document and not document.claims.filter(user=user, hold=Hold.WORKING).exists():
        hold(document, user, Hold.AHEAD, is_test=document.stage == Stage.GOLD)
    return document


@transaction.atomic
def claim_review(*, project: Project, user: User) -> Document | None:
    """The one that they hold, else the oldest that no other reviewer does. Their own work comes last."""
    waiting = _locking(
        _not_skipped(selectors.published(project).filter(stage=Stage.REVIEW), user, in_review=True)
    ).order_by("id")
    held = project.claims.filter(is_live(), user=user, hold=Hold.REVIEWING).values("document")
    free = waiting.exclude(selectors.is_claimed())
    document = waiting.filter(id__in=held).first() or free.exclude(_has_work(user)).first() or free.first()
    if not document and _wait_for_one(project, user, Stage.REVIEW):
        document = waiting.filter(id__in=held).first() or free.first()
    if document:
        hold(document, user, Hold.REVIEWING, touched_at=timezone.now())
    return document


def _wait_for_one(project: Project, user: User, stage: Stage) -> bool:
    """The queue passes over rows that a job has locked, which must not make it look empty."""
    is_review = stage == Stage.REVIEW
    left = _not_skipped(selectors.published(project).filter(stage=stage), user, in_review=is_review)
    left = left.filter(~selectors.is_claimed() | Q(id__in=project.claims.filter(user=user).values("document")))
    left = left if is_review else left.exclude(_has_work(user, is_handed_in=True))
    return bool(_locking(left, skip_locked=False).order_by("id").values_list("id")[:1])


def _next(project: Project, user: User, after: Document | None = None) -> Document | None:
    if document := _choose(project, user, after):
        document.project = project
    return document


def _choose(project: Project, user: User, after: Document | None) -> Document | None:
    now = timezone.now()

    def held(kind: str) -> Document | None:
        tries = (_if_available.first(project, user, after or 0, id) for id in _held(project, user, now, kind=kind))
        return next(filter(None, tries), None)

    if document := held("touched") or held("ahead"):
        return document
    finished = _finished_count(project, user)[0] + bool(after)
    if document := (_test(project, user, after) if finished % TEST_EVERY == 0 else None) or held("assigned"):
        return document
    for source in () if project.is_by_assignment else _sources(project, finished):
        if document := _first_free.first(project, user, after or 0, now, source=source, strategy=project.strategy):
            reason = REASONS.get(source) or reason_for(project, document)
            document.reason = asdict(reason) if document.split != Split.EVALUATION else None
            Document.objects.filter(id=document.id).update(reason=document.reason)
            return document
    return _test(project, user, after)


def _sources(project: Project, finished: int) -> list[Source]:
    """In the order to try them, for someone who has finished this many."""
    usual: list[Source] = ["random share", "head"] if is_random_turn(Strategy(project.strategy), finished) else ["head"]
    is_evaluations_turn = finished % EVALUATION_EVERY == EVALUATION_EVERY - 1
    return ["shared", "evaluation", *usual] if is_evaluations_turn else ["shared", *usual, "evaluation"]


def _test(project: Project, user: User, after: Document | None) -> Document | None:
    """Everyone gets the same ones, so that their scores compare."""
    membership = selectors.membership_of.first(project, user)
    if not membership or membership.tests_left <= bool(after and after.stage == Stage.GOLD):
        return None
    gold = _available(project, user, after.id if after else 0).filter(stage=Stage.GOLD)
    return gold.exclude(_has_work(user)).order_by("text_hash").first()


def _available(project: Project | Slot, user: User | Slot, after: int | Slot) -> QuerySet[Document]:
    return _locking(_not_skipped(selectors.published(project), user)).exclude(id=after)


@Prepared
def _if_available(project: Slot, user: Slot, after: Slot, id: Slot) -> QuerySet[Document]:
    return _available(project, user, after).filter(id=id)


@Prepared
def _first_free(
    project: Slot, user: Slot, after: Slot, now: Slot, *, source: Source, strategy: str
) -> QuerySet[Document]:
    looked_at = Claim.objects.filter(is_live(now), project=project, hold=Hold.LOOKING, user=user).values("document")
    free = _available(project, user, after).filter(~selectors.is_claimed(now) | Q(id__in=looked_at))
    free = free.filter(stage=Stage.UNFINISHED, is_part_done=source == "shared")
    free = free.exclude(_has_work(user, is_handed_in=True))
    to_learn_from = free.exclude(split=Split.EVALUATION)
    return {
        "shared": free.order_by("id"),
        "evaluation": free.filter(split=Split.EVALUATION).order_by("text_hash"),
        "random share": selectors.in_random_order(to_learn_from),
        "head": selectors.in_queue_order(strategy, to_learn_from),
    }[source][:1]


@Prepared
def _held(project: Slot, user: Slot, now: Slot, *, kind: str) -> "QuerySet[Claim, int]":
    """The latest that they have touched, those loaded ahead, or the first of their batch."""
    is_waiting = Q(document__stage=Stage.UNFINISHED) | Q(is_test=True, document__stage=Stage.GOLD)
    own = Claim.objects.filter(is_waiting, is_live(now) | ~Q(document__free_at__gt=now), user=user, project=project)
    own = own.exclude(hold__in=(Hold.LOOKING, Hold.REVIEWING))
    return {
        "touched": own.filter(touched_at__isnull=False).order_by("-touched_at"),
        "ahead": own.filter(hold=Hold.AHEAD),
        "assigned": own.filter(is_live(now), hold=Hold.ASSIGNED, touched_at=None).order_by("document"),
    }[kind].values_list("document", flat=True)[:CLAIMS_TRIED]


@Prepared
def _finished_count(project: Slot, user: Slot) -> "QuerySet[Work, int]":
    finished = Work.objects.filter(annotator=user, project=project, finished_at__isnull=False)
    return finished.values_list(Func("id", function="COUNT"), flat=True)


def _locking(documents: QuerySet[Document], *, skip_locked: bool = True) -> QuerySet[Document]:
    return documents.select_for_update(skip_locked=skip_locked, no_key=True, of=["self"])


def _not_skipped(documents: QuerySet[Document], user: User | Slot, *, in_review: bool = False) -> QuerySet[Document]:
    return documents.exclude(
        id__in=Comment.objects.filter(author=user, is_skip=True, is_in_review=in_review).values("document_id")
    )


def _has_work(user: User | Slot, *, is_handed_in: bool = False) -> Exists:
    works = Work.objects.filter(document=OuterRef("id"), annotator=user)
    return Exists(works.filter(finished_at__isnull=False) if is_handed_in else works)
