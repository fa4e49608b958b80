"""Holding a place on a document. The caller has locked its row."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import Claim, Document, Hold, Stage, User, Work
from annotate.models.comments import skips_of
from annotate.models.work import work_of
from annotate.prepared import Prepared, Slot

UNTIL_DONE = timedelta(days=3650)
BRIEFLY = timedelta(minutes=20)
WORTH_RENEWING = timedelta(minutes=1)


def hold(document: Document, user: User, how: Hold, *, lasts: timedelta | None = None, **fields: object) -> None:
    """An assignment outlasts any other claim of the same person."""
    claim = document.claim_of(user)
    if is_replaced := how == Hold.ASSIGNED or not (claim and is_assignment(claim)):
        fields |= {"hold": how, "ends_at": timezone.now() + (lasts or _usual_length(document, how))}
    if claim:
        Claim.objects.filter(id=claim.id).update(**fields)
    else:
        Claim.objects.create(project_id=document.project_id, document=document, user=user, **fields)
    if is_replaced:
        count_places(document)


def is_fresh(claim: Claim, document: Document, how: Hold) -> bool:
    """Whether holding it anew would change next to nothing."""
    gain = timezone.now() + _usual_length(document, how) - claim.ends_at
    return is_assignment(claim) or (claim.hold == how and abs(gain) < WORTH_RENEWING)


def is_assignment(claim: Claim) -> bool:
    return claim.hold == Hold.ASSIGNED and claim.is_live


def _usual_length(document: Document, how: Hold) -> timedelta:
    return {Hold.ASSIGNED: UNTIL_DONE, Hold.WORKING: timedelta(hours=document.project.claim_hours)}.get(how, BRIEFLY)


def assign(document: Document, user: User, lasts: timedelta | None = None, **fields: object) -> None:
    """It overrides a skip, and gives back work of theirs that had stopped counting."""
    if skips := [own.id for own in skips_of(document, user)]:
        document.comments.filter(id__in=skips).update(is_skip=False)
    if (work := work_of.first(document, user)) and (work.is_set_aside or work.kind == Work.Kind.TEST):
        document.works.filter(id=work.id).update(
            kind=Work.Kind.OWN, is_set_aside=False, finished_at=None, reviewer=None
        )
    hold(document, user, Hold.ASSIGNED, lasts=lasts, is_test=False, **fields)


def lapse(claims: QuerySet[Claim]) -> int:
    """They stay, but hold no place. Returns how many there were."""
    return claims.update(hold=Hold.LOOKING, ends_at=timezone.now())


def count_places(document: Document) -> None:
    """Sets when it next has room, so that the queue need look at nothing but the document."""
    claims = [(claim.ends_at, claim.hold) for claim in document.all_claims() if not claim.is_test]
    if document.stage == Stage.REVIEW:
        ends, places = [end for end, how in claims if how == Hold.REVIEWING], 1
    else:
        ends = [end for end, _ in claims] if document.stage == Stage.UNFINISHED else []
        done = len(handed_in(document)) if document.is_part_done else 0
        places = max(people_wanted(document) - done, 1)
    if (free_at := ends[places - 1] if len(ends) >= places else None) != document.free_at:
        document.free_at = free_at
        Document.objects.filter(id=document.id).update(free_at=free_at)


def people_wanted(document: Document) -> int:
    return document.project.people_for(document.text_hash) if document.wanted is None else document.wanted


def handed_in(document: Document) -> list[Work]:
    return [work for work in _peoples_works(document) if work.is_handed_in]


@Prepared
def _peoples_works(document: Slot) -> QuerySet[Work]:
    works = Work.objects.filter(document=document, annotator__isnull=False)
    return works.select_related("annotator").order_by("finished_at", "id")
