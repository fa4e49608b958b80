"""Search, the consistency list, and changes to all that was found."""

from collections import defaultdict
from itertools import islice
from typing import Any

from django.db.models import Sum
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import ManagerView, ReviewerView
from annotate.api.documents import DocumentRowSerializer, document_rows, in_order
from annotate.api.jobs import JobSerializer, accepted
from annotate.api.paging import FoundSerializer, PageSerializer, PagingSerializer, page_of, page_of_found
from annotate.api.parsing import Shape, field_for
from annotate.bulk_actions import BulkAction
from annotate.models import Document, Project, Topic
from annotate.search import Search, label_of
from annotate.services import bulk
from annotate.services.relabelling import relabelled
from eventx.items import ItemFields
from eventx.quoting import Quote
from eventx.schema import Schema

HITS_IN_A_ROW = 5
DOCUMENTS_PREVIEWED = 10


class SearchSerializer(PagingSerializer):
    def get_fields(self) -> dict[str, "serializers.Field[Any, Any, Any, Any]"]:
        own = {
            name: serializers.CharField(
                required=False, allow_blank=True, trim_whitespace=name != "words", help_text=field.description
            )
            for name, field in Search.model_fields.items()
        }
        return super().get_fields() | own


class HitSerializer(Shape):
    item_label = serializers.CharField(help_text="`KIND:ID`, or blank for plain text.")
    quotes = serializers.ListField(child=field_for(Quote)())


class FoundRowSerializer(DocumentRowSerializer):
    hits = HitSerializer(many=True, help_text="The first few.")


class FoundPageSerializer(FoundSerializer):
    rows = FoundRowSerializer(many=True)
    is_indexing = serializers.BooleanField(help_text="Some labels and metadata cannot be found yet.")


class WordingSerializer(Shape):
    words = serializers.CharField()
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="Uses by `KIND:ID`, commonest first.")


class WordingPageSerializer(PageSerializer):
    rows = WordingSerializer(many=True)


class BulkSerializer(Shape):
    wanted = field_for(BulkAction)()


class PreviewedSerializer(HitSerializer):
    document_id = serializers.IntegerField()
    is_left = serializers.BooleanField(help_text="The new label would forbid one of its links, or repeat an item.")


class BulkPreviewSerializer(Shape):
    documents = serializers.IntegerField()
    items = serializers.IntegerField(help_text="To relabel.")
    examples = PreviewedSerializer(many=True)


def is_indexing(project: Project) -> bool:
    return selectors.published(project).filter(is_indexed=False).exists()


def _gold_items(document: Document) -> list[ItemFields]:
    return document.project.merges(document.gold.items) if document.gold else []


class SearchView(ReviewerView):
    @extend_schema(parameters=[SearchSerializer], responses=FoundPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """In the order of import."""
        fields, project = SearchSerializer.parse(request), self.project
        number, search = fields.pop("page"), Search.model_validate(fields)
        page = page_of_found(search.documents(project).order_by("id").values_list("id", flat=True), number)
        documents = in_order(
            project, page["rows"], *(["gold"] if (needs_items := search.label or search.words) else [])
        )
        page["rows"] = document_rows(project, documents)
        for row, document in zip(page["rows"], documents, strict=True):
            hits = islice(search.hits(document, _gold_items(document) if needs_items else []), HITS_IN_A_ROW)
            row["hits"] = [{"item_label": label_of(item) if item else "", "quotes": quotes} for item, quotes in hits]
        return Response(FoundPageSerializer(page | {"is_indexing": is_indexing(project)}).data)


class ConsistencyView(ReviewerView):
    @extend_schema(parameters=[PagingSerializer], responses=WordingPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Words that the gold labels in several ways. Those with the most uses outside their usual label are first."""
        terms = self.project.terms
        disputed = terms.filter(dissent__gt=0).order_by("-dissent", "id").values_list("value", flat=True)
        page, labels = page_of(disputed, **PagingSerializer.parse(request)), defaultdict[str, dict[str, int]](dict)
        for term in terms.filter(topic=Topic.WORDS, value__in=page["rows"]).order_by("-total", "name"):
            labels[term.value][term.name] = term.total
        page["rows"] = [{"words": words, "labels": labels[words]} for words in page["rows"]]
        return Response(WordingPageSerializer(page).data)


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
    items, search = _gold_items(document), wanted.search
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
