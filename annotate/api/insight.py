"""The dashboard, agreement and the audit log."""

from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import agreement
from annotate.api.access import ManagerView, ReviewerView
from annotate.api.paging import PageSerializer, PagingSerializer, page_of
from annotate.api.parsing import Shape, TranslatedSerializer, field_for
from annotate.dashboard import Dashboard, dashboard
from annotate.models import AgreementReport, Posting, Topic
from annotate.services.indexing import catch_up

DOCUMENTS_OF_EXAMPLES = 8


class IndexedSerializer(Shape):
    is_indexing = serializers.BooleanField(help_text="The latest work is not counted yet.")


class DashboardPageSerializer(IndexedSerializer):
    dashboard = field_for(Dashboard)()


class AgreementPageSerializer(IndexedSerializer):
    groups = serializers.ListField(child=field_for(agreement.Agreement)())


class ExampleFilterSerializer(PagingSerializer):
    beginning = serializers.ChoiceField(get_args(agreement.Beginning))
    measure = serializers.CharField()
    one = serializers.CharField(trim_whitespace=False)
    other = serializers.CharField(trim_whitespace=False, allow_blank=True, default="")


class ExamplePageSerializer(PageSerializer):
    rows = serializers.ListField(child=field_for(agreement.Example)(), help_text="Of a page of documents.")


class AuditFilterSerializer(PagingSerializer):
    routine = serializers.BooleanField(default=False, help_text="Finishing and reviewing, and not all the rest.")


class AuditEntrySerializer(Shape):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    user = serializers.CharField(source="user__username", allow_null=True, help_text="Null for the command line.")
    what = TranslatedSerializer()
    document = serializers.CharField(source="document__name", allow_null=True)
    document_id = serializers.IntegerField(allow_null=True)


class AuditPageSerializer(PageSerializer):
    rows = AuditEntrySerializer(many=True)


class DashboardView(ReviewerView):
    @extend_schema(responses=DashboardPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        shown = {"is_indexing": catch_up(project=self.project), "dashboard": dashboard(self.project)}
        return Response(DashboardPageSerializer(shown).data)


class AgreementView(ReviewerView):
    @extend_schema(responses=AgreementPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Between what people handed in, before any review."""
        is_behind = catch_up(project=self.project)
        report = AgreementReport.objects.filter(project=self.project).first() or AgreementReport(is_stale=False)
        return Response({"is_indexing": is_behind or report.is_stale, "groups": report.groups})


class ExamplesView(ReviewerView):
    @extend_schema(parameters=[ExampleFilterSerializer], responses=ExamplePageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The places where one person gave `one` and another gave `other`."""
        wanted, project = ExampleFilterSerializer.parse(request), self.project
        measure, labels, schema = wanted["measure"], [wanted["one"], wanted["other"]], project.schema()
        value = agreement.confusion_value(measure, wanted["one"], wanted["other"])
        terms = project.terms.filter(topic=Topic.CONFUSION, name=wanted["beginning"], value=value)
        ids = Posting.objects.filter(term__in=terms).order_by("-document").values_list("document", flat=True)
        page = page_of(ids, wanted["page"], DOCUMENTS_OF_EXAMPLES)
        documents = project.documents.filter(id__in=page["rows"]).order_by("-id").prefetch_related("works__annotator")
        page["rows"] = [own for document in documents for own in agreement.examples(document, measure, labels, schema)]
        return Response(ExamplePageSerializer(page).data)


class AuditView(ManagerView):
    @extend_schema(parameters=[AuditFilterSerializer], responses=AuditPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Newest first."""
        wanted = AuditFilterSerializer.parse(request)
        entries = self.project.audit.filter(is_routine__in=[wanted["routine"]]).order_by("-id")
        page = page_of(entries.values_list("id", flat=True), wanted["page"])
        page["rows"] = entries.filter(id__in=page["rows"]).values(
            "id", "at", "what", "document_id", "user__username", "document__name"
        )
        return Response(AuditPageSerializer(page).data)
