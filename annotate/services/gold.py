"""The one rule for what is gold. Training, export and the counts read the stage that it sets."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate.models import Claim, Document, Hold, Stage, Work
from annotate.prepared import Prepared, Slot
from annotate.services import claims, revisions
from annotate.services.indexing import start_indexing
from eventx.adjudication import Merge, merge
from eventx.changes import Annotation
from eventx.document import Layer


def settle(document: Document) -> None:
    """Call it, with the row locked, after anything that the rule reads has changed.

    A document is gold if it was imported so, or a reviewer has approved it, or else all who were to annotate it
    have finished, they agree, and the project does not review. Turning review on leaves gold as it is.
    """
    if document.stage == Stage.ARCHIVED:
        return
    works, before = claims.handed_in(document), document.stage
    held = document.all_claims()
    is_awaited = any(map(claims.is_assignment, held))
    document.gold = _final_work.first(document) or (
        works[0] if [work.id for work in works] == [document.gold_id] else None
    )
    document.is_disputed = False
    if works:
        document.wanted = max(claims.people_wanted(document), len(works))
    if document.gold:
        document.stage = Stage.GOLD
    elif is_awaited or len(works) < claims.people_wanted(document):
        document.stage = Stage.UNFINISHED
    elif len(works) == 1 and not (document.project.reviews or _is_taken_up(document)):
        document.stage, document.gold = Stage.GOLD, works[0]
    else:
        verdict = _verdict_on(document, works)
        if works and not (document.project.reviews or document.is_disputed or verdict.reviewer_id):
            verdict.finished_at, document.gold = timezone.now(), verdict
            verdict.save(update_fields=["finished_at"])
        document.stage = Stage.GOLD if document.gold else Stage.REVIEW
    document.is_part_done = bool(works) and document.stage == Stage.UNFINISHED
    document.was_gold, document.is_indexed = document.was_gold or bool(document.gold), False
    document.save(update_fields=["gold", "stage", "wanted", "is_disputed", "is_part_done", "was_gold", "is_indexed"])
    if document.stage != before:
        _end_claims(document, held)
    claims.count_places(document)


def settle_lapsed() -> None:
    """A document that waited only for an assignment need not, once that has lapsed."""
    lapsed = Claim.objects.filter(hold=Hold.ASSIGNED, ends_at__lte=timezone.now())
    for id in list(lapsed.filter(document__is_part_done=True).values_list("document", flat=True)):
        with transaction.atomic():
            document = Document.objects.select_for_update(no_key=True).get(id=id)
            lapsed.filter(document=document).update(hold=Hold.LOOKING)
            settle(document)
            start_indexing(project=document.project)


def merge_of(document: Document, works: Sequence[Work]) -> Merge:
    annotations = {str(work.annotator): work.annotation(document.project.merges).items for work in works}
    return merge(document.text, annotations, document.project.schema())


def verdict_of(document: Document) -> Work:
    return document.works.get_or_create(kind=Work.Kind.VERDICT, project_id=document.project_id)[0]


def basis_of(works: Sequence[Work], merged: Merge) -> str:
    """Merging two labels, or fixing the text, can end a disagreement though nobody's work has changed."""
    return " ".join(work.key for work in works) + f" {len(merged.disagreements)}"


@Prepared
def _final_work(document: Slot) -> QuerySet[Work]:
    is_final = Q(kind=Work.Kind.VERDICT) | Q(batch__is_published=True, annotator=None)
    works = Work.objects.filter(is_final, document=document, is_set_aside=False, finished_at__isnull=False)
    return works.order_by("-id")[:1]


def _is_taken_up(document: Document) -> bool:
    return document.works.filter(kind=Work.Kind.VERDICT, is_set_aside=False, reviewer__isnull=False).exists()


def _verdict_on(document: Document, works: Sequence[Work]) -> Work:
    """It starts anew from what they agree on whenever their work has changed. A reopened document has none."""
    verdict, merged = verdict_of(document), merge_of(document, works)
    document.is_disputed = bool(merged.disagreements)
    if works and (verdict.basis != (basis := basis_of(works, merged)) or verdict.is_set_aside):
        verdict.basis, verdict.reviewer, verdict.finished_at, verdict.is_set_aside = basis, None, None, False
        verdict.layers = [layer for layer in Layer if all(layer in work.layers for work in works)]
        revisions.replace(document, verdict, Annotation(merged.agreed), None)
    return verdict


def _end_claims(document: Document, held: Sequence[Claim]) -> None:
    if ended := [own.id for own in held if own.hold == Hold.REVIEWING or (own.is_test and not own.touched_at)]:
        Claim.objects.filter(id__in=ended).delete()
    if held and document.stage != Stage.UNFINISHED:
        claims.lapse(document.claims.filter(is_test=False))
