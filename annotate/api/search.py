"""Search, and the consistency list."""

from collections import defaultdict
from itertools import islice
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ReviewerView
from annotate.api.documents import DocumentRowSerializer, document_rows, in_order
from annotate.api.paging import FoundSerializer, PageSerializer, PagingSerializer, page_of, page_of_found
from annotate.api.parsing import Shape, field_for
from annotate.models import Document, Topic
from annotate.search import Search
from annotate.services.indexing import catch_up
from eventx.items import ItemFields, label_key
from eventx.quoting import Quote

HITS_IN_A_ROW = 5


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


def gold_items(document: Document) -> list[ItemFields]:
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
            hits = islice(search.hits(document, gold_items(document) if needs_items else []), HITS_IN_A_ROW)
            row["hits"] = [{"item_label": label_key(item) if item else "", "quotes": quotes} for item, quotes in hits]
        return Response(FoundPageSerializer(page | {"is_indexing": catch_up(project=project)}).data)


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
