"""The list of documents, and the queue."""

from collections import Counter

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import MemberView
from annotate.api.paging import PageSerializer, PagingSerializer, page_of
from annotate.api.parsing import Shape, TranslatedSerializer
from annotate.models import Comment, Document
from annotate.models.documents import SPLITS
from annotate.services import queue

OPENING_LENGTH = 80
ROW_FIELDS = (
    *("project", "name", "text", "split", "uncertainty", "priority", "reason", "claim_ends_at"),
    *("claimed_by__username", "gold__annotator__username"),
)


class DocumentFilterSerializer(PagingSerializer):
    state = serializers.ChoiceField(["unfinished", "gold"], default="unfinished")
    search = serializers.CharField(max_length=200, allow_blank=True, default="")


class DocumentRowSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField()
    split = serializers.ChoiceField(SPLITS)
    reason = TranslatedSerializer(allow_null=True, help_text="Why the queue has it where it is.")
    claimed_by = serializers.CharField(allow_null=True)
    finished_by = serializers.CharField(allow_null=True)
    comment_count = serializers.IntegerField()
    skip_count = serializers.IntegerField()


class DocumentPageSerializer(PageSerializer):
    rows = DocumentRowSerializer(many=True)


class NextRequestSerializer(Shape):
    after = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        required=False,
        help_text="The open document. The next is then only reserved, for 20 minutes.",
    )


class NextDocumentSerializer(Shape):
    document = serializers.IntegerField(allow_null=True, help_text="Null when nothing is left.")


class DocumentsView(MemberView):
    @extend_schema(
        operation_id="projects_documents_list", parameters=[DocumentFilterSerializer], responses=DocumentPageSerializer
    )
    def get(self, request: Request, project_id: int) -> Response:
        """Unfinished documents come in the order of the queue. An annotator sees those that they have worked on."""
        wanted = DocumentFilterSerializer.parse(request)
        is_gold = wanted["state"] == "gold"
        found = selectors.documents_listed_for(self.project, self.user).filter(gold__isnull=not is_gold)
        found = found.filter(selectors.matches(wanted["search"]))
        ordered = found.order_by("-gold_id") if is_gold else selectors.in_queue_order(self.project, found)
        page = page_of(ordered.select_related("claimed_by", "gold__annotator").only(*ROW_FIELDS), wanted["page"])
        notes = Counter(Comment.objects.filter(document__in=page["rows"]).values_list("document", "is_skip"))
        page["rows"] = [self._row(document, notes) for document in page["rows"]]
        return Response(DocumentPageSerializer(page).data)

    def _row(self, document: Document, notes: Counter[tuple[int, bool]]) -> dict[str, object]:
        return {
            "id": document.id,
            "name": document.name,
            "opening": document.text[:OPENING_LENGTH],
            "split": document.split,
            "reason": queue.reason_for(self.project, document) if selectors.is_open_to_suggestions(document) else None,
            "claimed_by": selectors.claimant(document),
            "finished_by": document.gold and document.gold.annotator,
            "comment_count": notes[document.id, False],
            "skip_count": notes[document.id, True],
        }


class NextDocumentView(MemberView):
    @extend_schema(request=NextRequestSerializer, responses=NextDocumentSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Claim the next document of the queue."""
        if after := NextRequestSerializer.parse(request).get("after"):
            document = queue.reserve_next(project=self.project, user=self.user, after=after)
        else:
            document = queue.claim_next(project=self.project, user=self.user)
        return Response({"document": document.id if document else None})
