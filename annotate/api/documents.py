"""The list of documents, and the queue."""

from collections import Counter

from django.db.models import Q
from django.db.models.functions import Left
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import MemberView
from annotate.api.parsing import Shape
from annotate.models import Comment, Split
from annotate.services import queue

PAGE_SIZE = 30
OPENING_LENGTH = 80


class DocumentFilterSerializer(Shape):
    state = serializers.ChoiceField(["unfinished", "gold"], default="unfinished")
    search = serializers.CharField(max_length=200, allow_blank=True, default="")
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class DocumentRowSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField()
    split = serializers.ChoiceField(Split.values)
    uncertainty = serializers.FloatField(help_text="From 0 to 1, or -1 until a model has read it.")
    claimed_by = serializers.CharField(source="claimed_by__username", allow_null=True)
    finished_by = serializers.CharField(source="gold__annotator__username", allow_null=True)
    comment_count = serializers.IntegerField()
    skip_count = serializers.IntegerField()


class DocumentPageSerializer(Shape):
    count = serializers.IntegerField()
    pages = serializers.IntegerField()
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
        """Unfinished documents come least certain first. An annotator sees those that they have worked on."""
        wanted = DocumentFilterSerializer.parse(request)
        is_gold = wanted["state"] == "gold"
        found = selectors.documents_listed_for(self.project, self.user).filter(gold__isnull=not is_gold)
        if search := wanted["search"]:
            found = found.filter(Q(name__icontains=search) | Q(text__icontains=search))
        start = (wanted["page"] - 1) * PAGE_SIZE
        page = found.order_by(*(["-gold_id"] if is_gold else ["-uncertainty", "id"])).values(
            *("id", "name", "split", "uncertainty", "claimed_by__username", "gold__annotator__username"),
            opening=Left("text", OPENING_LENGTH),
        )[start : start + PAGE_SIZE]
        notes = Comment.objects.filter(document__in=[row["id"] for row in page]).values_list("document", "is_skip")
        counts = Counter(notes)
        rows = [
            {**row, "comment_count": counts[row["id"], False], "skip_count": counts[row["id"], True]} for row in page
        ]
        count = found.count()
        return Response(DocumentPageSerializer({"count": count, "pages": -(-count // PAGE_SIZE), "rows": rows}).data)


class NextDocumentView(MemberView):
    @extend_schema(request=NextRequestSerializer, responses=NextDocumentSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Claim the next document of the queue."""
        if after := NextRequestSerializer.parse(request).get("after"):
            document = queue.reserve_next(project=self.project, user=self.user, after=after)
        else:
            document = queue.claim_next(project=self.project, user=self.user)
        return Response({"document": document.id if document else None})
