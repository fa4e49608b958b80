"""A person's own documents."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import MemberView
from annotate.api.documents import OPENING_LENGTH, in_order
from annotate.api.paging import PageSerializer, PagingSerializer, page_of
from annotate.api.parsing import Shape
from annotate.models import Claim, Comment, Document, Posting, Topic, Work
from annotate.services.claims import UNTIL_DONE

STANDINGS = ["assigned", "draft", "returned", "skipped", "finished", "approved", "corrected"]


class OwnFilterSerializer(PagingSerializer):
    state = serializers.ChoiceField(["assigned", "drafts", "finished"], default="drafts")


class OwnRowSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField()
    standing = serializers.ChoiceField(STANDINGS)
    lapses_at = serializers.DateTimeField(allow_null=True, help_text="When others may take it.")


class OwnPageSerializer(PageSerializer):
    rows = OwnRowSerializer(many=True)
    assigned = serializers.IntegerField()
    returned = serializers.IntegerField()


class OwnWorkView(MemberView):
    @extend_schema(parameters=[OwnFilterSerializer], responses=OwnPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """A test shows as any other finished document."""
        wanted, project, user = OwnFilterSerializer.parse(request), self.project, self.user
        works = user.works.filter(project=project)
        assigned = selectors.assignments(project).filter(user=user)
        drafts, skips = works.filter(finished_at=None), Comment.objects.filter(author=user, is_skip=True)
        is_begun = Q(id__in=drafts.values("document")) | Q(id__in=skips.values("document"))
        lists = {
            "assigned": assigned.order_by("document").values_list("document", flat=True),
            "drafts": Document.objects.filter(is_begun, project=project).order_by("id").values_list("id", flat=True),
            "finished": works.filter(finished_at__isnull=False)
            .order_by("-finished_at")
            .values_list("document", flat=True),
        }
        page = page_of(lists[wanted["state"]], wanted["page"])
        ids = page["rows"]
        own = {
            work.document_id: work for work in works.filter(document__in=ids).defer("items", "first_items", "rejected")
        }
        claims = {claim.document_id: claim for claim in Claim.objects.filter(document__in=ids, user=user)}
        skipped = set(skips.filter(document__in=ids).values_list("document", flat=True))
        corrections = project.terms.filter(topic=Topic.PERSON, name="corrected", value=str(user.id))
        changed = set(Posting.objects.filter(term__in=corrections, document__in=ids).values_list("document", flat=True))
        page["rows"] = [
            {
                "id": document.id,
                "name": document.name,
                "opening": document.text[:OPENING_LENGTH],
                "standing": _standing(document, own.get(document.id), document.id in skipped, document.id in changed),
                "lapses_at": _lapses_at(claims.get(document.id)),
            }
            for document in in_order(project, ids, "gold")
        ]
        counts = {"assigned": assigned.count(), "returned": drafts.filter(is_returned=True).count()}
        return Response(OwnPageSerializer(page | counts).data)


def _standing(document: Document, work: Work | None, is_skipped: bool, is_changed: bool) -> str:
    if work and work.finished_at:
        is_reviewed = work.is_handed_in and document.gold and document.gold.reviewer_id
        return ("corrected" if is_changed else "approved") if is_reviewed else "finished"
    return "skipped" if is_skipped else "assigned" if not work else "returned" if work.is_returned else "draft"


def _lapses_at(claim: Claim | None) -> datetime | None:
    now = timezone.now()
    return claim.ends_at if claim and now < claim.ends_at < now + UNTIL_DONE / 2 else None
