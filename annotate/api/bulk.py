"""Changes to all the documents that a search finds."""

from itertools import islice

from django.db.models import Sum
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.documents import in_order
from annotate.api.jobs import JobSerializer, accepted
from annotate.api.parsing import Shape, field_for
from annotate.api.search import HITS_IN_A_ROW, HitSerializer, gold_items
from annotate.bulk_actions import BulkAction
from annotate.models import Document
from annotate.services import bulk
from annotate.services.relabelling import relabelled
from eventx.schema import Schema

DOCUMENTS_PREVIEWED = 10


class BulkSerializer(Shape):
    wanted = field_for(BulkAction)()


class PreviewedSerializer(HitSerializer):
    document_id = serializers.IntegerField()
    is_left = serializers.BooleanField(help_text="The new label would forbid one of its links, or repeat an item.")


class BulkPreviewSerializer(Shape):
    documents = serializers.IntegerField()
    items = serializers.IntegerField(help_text="To relabel.")
    examples = PreviewedSerializer(many=True)


class BulkView(ManagerView):
    @extend_schema(request=BulkSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        return accepted(bulk.start_bulk(project=self.project, by=self.user, **BulkSerializer.parse(request)))


class BulkPreviewView(ManagerView):
    @extend_schema(request=BulkSerializer, responses=BulkPreviewSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """What it would change. It changes nothing."""
        project, wanted = self.project, BulkSerializer.parse(request)["wanted"]
        bulk.check_bulk(project, wanted)
        ids = wanted.documents(project).order_by("id").values_list("id", flat=True)[: wanted.most]
        preview = {"documents": ids.count(), "items": 0, "examples": []}
        if wanted.action == "relabel":
            uses = wanted.search.postings(project).filter(document__in=ids).aggregate(all=Sum("amount", default=0))
            documents = in_order(project, list(ids[:DOCUMENTS_PREVIEWED]), "gold")
            schema = project.schema()
            preview |= {
                "items": uses["all"],
                "examples": [own for each in documents for own in _previewed(each, wanted, schema)],
            }
        return Response(BulkPreviewSerializer(preview).data)


def _previewed(document: Document, wanted: BulkAction, schema: Schema) -> list[dict[str, object]]:
    items, search = gold_items(document), wanted.search
    able = relabelled(items, search.items(document.text, items), wanted.new_label, schema)
    ids = {item["id"] for item in able}
    return [
        {
            "document_id": document.id,
            "item_label": search.label,
            "quotes": quotes,
            "is_left": not item or item["id"] not in ids,
        }
        for item, quotes in islice(search.hits(document, items), HITS_IN_A_ROW)
    ]


class UndoView(ManagerView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int, job_id: int) -> Response:
        """Take a relabelling back. Edits made since then stay."""
        return accepted(bulk.start_undoing(job=get_object_or_404(self.project.jobs, id=job_id), by=self.user))
