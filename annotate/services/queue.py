"""Handing out documents."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate import selectors, visibility
from annotate.models import Comment, Document, Hold, Project, Stage, User, Work
from annotate.services.claims import hold
from eventx.messages import Message
from eventx.splits import Split
from modeling.selection import Strategy, is_random_turn

EVALUATION_EVERY = 10
TEST_EVERY = 3
CLAIMS_TRIED = 5  # one may be open already, and others locked

SHARED = Message("A share of the documents is annotated by several people.", "部分文档需由多人分别标注。")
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
    """What the person holds; else the head of the queue, and each tenth time an evaluation document."""
    if document := _next(project, user):
        hold(document, user, Hold.WORKING, touched_at=timezone.now(), is_test=document.stage == Stage.GOLD)
    return document


@transaction.atomic
def reserve_next(*, project: Project, user: User, after: int) -> Document | None:
    """Holds the open document, and briefly the one to follow it, so that the editor can load that ahead."""
    opened = _locking(selectors.published(project), skip_locked=False).filter(id=after).first()
    if not opened or visibility.rival(opened, user):
        return None
    claim = opened.claims.filter(user=user).first()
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
    held = project.claims.filter(user=user, hold=Hold.REVIEWING, ends_at__gt=timezone.now()).values("document")
    free = waiting.exclude(selectors.is_claimed())
    document = waiting.filter(id__in=held).first() or free.exclude(_has_work(user)).first() or free.first()
    if document:
        hold(document, user, Hold.REVIEWING, touched_at=timezone.now())
    return document


def reason_for(project: Project, document: Document) -> Message:
    """Why the queue's order has it where it is."""
    strategy = Strategy(project.strategy)
    if strategy in (Strategy.RANDOM, Strategy.IN_ORDER):
        return AT_RANDOM if strategy == Strategy.RANDOM else IN_ORDER
    if strategy == Strategy.LEAST_CONFIDENT and document.uncertainty >= 0:
        share = f"{document.uncertainty:.0%}"
        return Message(f"The model expects {share} of its suggestions to be wrong.", f"模型预计其建议有 {share} 出错。")
    return Message(**document.reason) if strategy.is_ranked and document.priority and document.reason else UNREAD


def _next(project: Project, user: User, after: Document | None = None) -> Document | None:
    documents = _locking(_not_skipped(selectors.published(project), user)).exclude(id=after.id if after else 0)
    if document := _held(project, user, documents, assigned=False):
        return document
    finished = user.works.filter(project=project, finished_at__isnull=False).count() + bool(after)
    if finished % TEST_EVERY == 0 and (document := _test(project, user, documents, after)):
        return document
    if document := _held(project, user, documents, assigned=True):
        return document
    looked_at = project.claims.filter(hold=Hold.LOOKING, user=user, ends_at__gt=timezone.now()).values("document")
    free = documents.filter(~selectors.is_claimed() | Q(id__in=looked_at), stage=Stage.UNFINISHED)
    free = free.exclude(_has_work(user, is_handed_in=True))
    shared: Source = free.filter(is_part_done=True).order_by("id"), SHARED
    sources = [shared, *_sources(project, free.filter(is_part_done=False), finished)]
    for waiting, reason in () if project.is_by_assignment else sources:
        if document := waiting.first():
            is_explained = document.split != Split.EVALUATION
            document.reason = asdict(reason or reason_for(project, document)) if is_explained else None
            document.save(update_fields=["reason"])
            return document
    return _test(project, user, documents, after)


def _test(project: Project, user: User, documents: QuerySet[Document], after: Document | None) -> Document | None:
    """Everyone gets the same ones, so that their scores compare."""
    is_one_open = bool(after and after.stage == Stage.GOLD)
    if not project.memberships.filter(user=user, tests_left__gt=int(is_one_open)).exists():
        return None
    return documents.filter(stage=Stage.GOLD).exclude(_has_work(user)).order_by("text_hash").first()


def _held(project: Project, user: User, documents: QuerySet[Document], *, assigned: bool) -> Document | None:
    """The latest that they have touched, or else, with `assigned`, the first of their batch."""
    now = timezone.now()
    is_waiting = Q(document__stage=Stage.UNFINISHED) | Q(is_test=True, document__stage=Stage.GOLD)
    has_room = Q(ends_at__gt=now) | ~Q(document__free_at__gt=now)
    own = user.claims.filter(is_waiting, has_room, project=project).exclude(hold__in=(Hold.LOOKING, Hold.REVIEWING))
    if assigned:
        choices = [own.filter(hold=Hold.ASSIGNED, touched_at=None, ends_at__gt=now).order_by("document")]
    else:
        touched = own.filter(touched_at__isnull=False).order_by("-touched_at")
        choices = [touched, own.filter(hold=Hold.AHEAD)]
    for claims in choices:
        for id in claims.values_list("document", flat=True)[:CLAIMS_TRIED]:
            if document := documents.filter(id=id).first():
                return document
    return None


def _locking(documents: QuerySet[Document], *, skip_locked: bool = True) -> QuerySet[Document]:
    return documents.select_for_update(skip_locked=skip_locked, no_key=True, of=["self"])


def _not_skipped(documents: QuerySet[Document], user: User, *, in_review: bool = False) -> QuerySet[Document]:
    return documents.exclude(
        id__in=Comment.objects.filter(author=user, is_skip=True, is_in_review=in_review).values("document_id")
    )


def _has_work(user: User, *, is_handed_in: bool = False) -> Exists:
    works = Work.objects.filter(document=OuterRef("id"), annotator=user)
    return Exists(works.filter(finished_at__isnull=False) if is_handed_in else works)


def _sources(project: Project, free: QuerySet[Document], finished: int) -> list[Source]:
    """In the order to try them, for someone who has finished this many."""
    evaluation: Source = free.filter(split=Split.EVALUATION).order_by("text_hash"), None
    to_learn_from = free.exclude(split=Split.EVALUATION)
    sources: list[Source] = [(selectors.in_queue_order(project, to_learn_from), None)]
    if is_random_turn(Strategy(project.strategy), finished):
        sources.insert(0, (selectors.in_random_order(to_learn_from), RANDOM_SHARE))
    is_evaluations_turn = finished % EVALUATION_EVERY == EVALUATION_EVERY - 1
    return [evaluation, *sources] if is_evaluations_turn else [*sources, evaluation]
