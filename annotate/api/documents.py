"""The list of documents, and the queue."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import ONLY_REVIEWERS, EditorView, ReviewerView
from annotate.api.paging import FoundSerializer, PagingSerializer, page_of, page_of_found
from annotate.api.parsing import Shape, TranslatedSerializer
from annotate.errors import ForbiddenError
from annotate.models import Claim, Comment, Document, Project, Stage, Work
from annotate.models.documents import SPLITS, is_live
from annotate.models.projects import REVIEWING_ROLES
from annotate.reasons import reason_for
from annotate.services import queue
from annotate.text_search import has_text

OPENING_LENGTH = 80


class DocumentFilterSerializer(PagingSerializer):
    state = serializers.ChoiceField(Stage.values, default=Stage.UNFINISHED.value)
    search = serializers.CharField(max_length=200, allow_blank=True, default="")


class DocumentRowSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField()
    split = serializers.ChoiceField(SPLITS)
    state = serializers.ChoiceField(Stage.values)
    is_disputed = serializers.BooleanField()
    reason = TranslatedSerializer(allow_null=True, help_text="Why the queue has it where it is.")
    claimed_by = serializers.ListField(child=serializers.CharField())
    finished_by = serializers.ListField(child=serializers.CharField(), help_text="With the reviewer last.")
    comment_count = serializers.IntegerField()
    skip_count = serializers.IntegerField()


class DocumentPageSerializer(FoundSerializer):
    rows = DocumentRowSerializer(many=True)


class NextRequestSerializer(Shape):
    after = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        required=False,
        help_text="The open document. The next is then only reserved, for 20 minutes.",
    )
    review = serializers.BooleanField(default=False, help_text="The next to review, not to annotate.")


class NextDocumentSerializer(Shape):
    document = serializers.IntegerField(allow_null=True, help_text="Null when nothing is left.")


def in_order(project: Project, ids: Sequence[int], *related: str) -> list[Document]:
    found = project.documents.select_related(*related).in_bulk(ids) if related else project.documents.in_bulk(ids)
    return [found[id] for id in ids if id in found]


def document_rows(project: Project, documents: Sequence[Document]) -> list[dict[str, Any]]:
    ids, claimants, finishers = [own.id for own in documents], defaultdict(list), defaultdict[int, list[str]](list)
    notes = Counter(Comment.objects.filter(document__in=ids).values_list("document", "is_skip"))
    for id, name in Claim.objects.filter(is_live(), document__in=ids).values_list("document", "user__username"):
        claimants[id].append(name)
    works = Work.objects.filter(document__in=ids, finished_at__isnull=False, is_set_aside=False).exclude(
        kind=Work.Kind.TEST
    )
    for id, *names in works.order_by("finished_at").values_list(
        "document", "annotator__username", "reviewer__username"
    ):
        finishers[id] += filter(None, names)
    return [
        {
            "id": own.id,
            "name": own.name,
            "opening": own.text[:OPENING_LENGTH],
            "split": own.split,
            "state": own.stage,
            "is_disputed": own.is_disputed,
            "reason": reason_for(project, own) if selectors.is_open_to_suggestions(own) else None,
            "claimed_by": claimants[own.id],
            "finished_by": finishers[own.id],
            "comment_count": notes[own.id, False],
            "skip_count": notes[own.id, True],
        }
        for own in documents
    ]


class DocumentsView(ReviewerView):
    @extend_schema(
        operation_id="projects_documents_list", parameters=[DocumentFilterSerializer], responses=DocumentPageSerializer
    )
    def get(self, request: Request, project_id: int) -> Response:
        """Unfinished documents come in the order of the queue, and gold newest first. A search goes by import."""
        wanted, project = DocumentFilterSerializer.parse(request), self.project
        found = selectors.published(project).filter(stage=wanted["state"])
        if wanted["search"]:
            ids = found.filter(has_text(wanted["search"])).order_by("id").values_list("id", flat=True)
            page = page_of_found(ids, wanted["page"])
        else:
            orders = {
                Stage.UNFINISHED: selectors.in_queue_order(project.strategy, found),
                Stage.GOLD: found.order_by("-gold_id"),
            }
            ordered = orders.get(wanted["state"], found.order_by("id"))
            page = page_of(ordered.values_list("id", flat=True), wanted["page"]) | {"has_more": False}
        page["rows"] = document_rows(project, in_order(project, page["rows"]))
        return Response(DocumentPageSerializer(page).data)


class NextDocumentView(EditorView):
    @extend_schema(request=NextRequestSerializer, responses=NextDocumentSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Claim the next document of the queue."""
        fields = NextRequestSerializer.parse(request)
        if fields["review"]:
            if self.role not in REVIEWING_ROLES:
                raise ForbiddenError(ONLY_REVIEWERS)
            document = queue.claim_review(project=self.project, user=self.user)
        elif after := fields.get("after"):
            document = queue.reserve_next(project=self.project, user=self.user, after=after)
        else:
            document = queue.claim_next(project=self.project, user=self.user)
        return Response({"document": document.id if document else None})
