"""A project's trained models."""

from pathlib import PurePath

from django.db.models import F
from django.db.models.functions import Left
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView, require_admin
from annotate.api.documents import OPENING_LENGTH
from annotate.api.jobs import JobSerializer, accepted
from annotate.api.paging import PageSerializer, PagingSerializer, page_of
from annotate.api.parsing import Shape, TranslatedSerializer, field_for
from annotate.jobs.learning.stored_models import zip_files
from annotate.models import Document, ModelVersion, Scorecard
from annotate.services import serving, training
from eventx.assessment import Breakdown
from eventx.document import Layer
from eventx.quoting import Quote
from eventx.scoring import Score, headline_measures
from modeling.registry import as_typed


class VersionSerializer(Shape):
    number = serializers.IntegerField()
    name = serializers.CharField()
    encoder = serializers.SerializerMethodField(help_text="The last part of its name.")
    created_at = serializers.DateTimeField()
    layers = serializers.ListField(child=serializers.ChoiceField([layer.value for layer in Layer]))
    finds_spans = serializers.BooleanField(help_text="If not, it is scored on those of the live model.")
    has_weights = serializers.BooleanField()
    is_damaged = serializers.BooleanField()
    trained_on = serializers.IntegerField()
    evaluated_on = serializers.IntegerField()
    has_too_few_scored = serializers.BooleanField()
    scores = serializers.DictField(child=field_for(Score)())
    headline = serializers.SerializerMethodField(help_text="The measures that stand for its layers.")
    mean_f1 = serializers.FloatField(allow_null=True, help_text="Over those of them that have any gold.")

    def get_encoder(self, version: ModelVersion) -> str:
        return PurePath(version.settings.get("encoder", "")).name

    def get_headline(self, version: ModelVersion) -> list[str]:
        return headline_measures(version.scores)


class VersionDetailSerializer(VersionSerializer):
    settings = serializers.SerializerMethodField()
    size = serializers.IntegerField()
    verdict = TranslatedSerializer(allow_null=True)
    job = serializers.IntegerField(source="job_id", allow_null=True, help_text="It has the log and the curves.")
    fresh_start = serializers.IntegerField(
        source="fresh_start.number", allow_null=True, help_text="The version that it grew from."
    )
    release = serializers.CharField(source="release.name", allow_null=True, help_text="That it was trained on.")
    is_copy = serializers.BooleanField(source="origin_id", help_text="It was trained in another project.")
    evaluation_key = serializers.CharField(help_text="Two versions' scores compare only if this is the same.")
    breakdowns = serializers.ListField(
        source="scorecard.breakdowns",
        child=field_for(Breakdown)(),
        help_text="Null until it is scored.",
        allow_null=True,
    )

    def get_settings(self, version: ModelVersion) -> dict[str, str]:
        return {key: as_typed(value) for key, value in version.settings.items() if value is not None}


class VersionPageSerializer(PageSerializer):
    rows = VersionSerializer(many=True)


class LearnedSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField()
    has_changed = serializers.BooleanField(help_text="Its gold has been edited since.")


class LearnedPageSerializer(PageSerializer):
    rows = LearnedSerializer(many=True)


class ErrorFilterSerializer(PagingSerializer):
    measure = serializers.CharField(required=False)
    gold = serializers.CharField(required=False, allow_blank=True, help_text="A label, or blank for none.")
    predicted = serializers.CharField(required=False, allow_blank=True)


class ErrorSerializer(Shape):
    document = serializers.CharField()
    document_id = serializers.IntegerField(allow_null=True)
    measure = serializers.CharField()
    gold = serializers.CharField(allow_null=True)
    predicted = serializers.CharField(allow_null=True)
    quotes = serializers.ListField(child=field_for(Quote)())


class ErrorPageSerializer(PageSerializer):
    rows = ErrorSerializer(many=True)


class OffshootSerializer(Shape):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()


class VersionsView(ManagerView):
    @extend_schema(operation_id="projects_models_list", parameters=[PagingSerializer], responses=VersionPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Newest first."""
        versions = self.project.model_versions.order_by("-number")
        return Response(VersionPageSerializer(page_of(versions, **PagingSerializer.parse(request))).data)


class OneVersionView(ManagerView):
    def model(self) -> ModelVersion:
        return get_object_or_404(self.project.model_versions, number=self.kwargs["number"])


class VersionView(OneVersionView):
    @extend_schema(responses=VersionDetailSerializer)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        return Response(VersionDetailSerializer(self.model()).data)


class LearnedView(OneVersionView):
    @extend_schema(parameters=[PagingSerializer], responses=LearnedPageSerializer)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        """The gold that it learned from."""
        learned = self.model().learned()
        documents = Document.objects.filter(id__in=learned.values("work__document")).order_by("-gold", "id")
        page = page_of(
            documents.values("id", "name", opening=Left("text", OPENING_LENGTH)), **PagingSerializer.parse(request)
        )
        as_it_is = learned.filter(work__gold_of__in=[row["id"] for row in page["rows"]], revision=F("work__revision"))
        unchanged = set(as_it_is.values_list("work__document", flat=True))
        page["rows"] = [row | {"has_changed": row["id"] not in unchanged} for row in page["rows"]]
        return Response(LearnedPageSerializer(page).data)


class ErrorsView(OneVersionView):
    @extend_schema(parameters=[ErrorFilterSerializer], responses=ErrorPageSerializer)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        """On the evaluation set."""
        wanted = ErrorFilterSerializer.parse(request)
        page_number = wanted.pop("page")
        errors = Scorecard.objects.filter(model=self.model()).values_list("errors", flat=True).first() or []
        page = page_of([own for own in errors if all((own[key] or "") == wanted[key] for key in wanted)], page_number)
        named = self.project.documents.filter(name__in=[error["document"] for error in page["rows"]])
        ids = dict(named.values_list("name", "id"))
        page["rows"] = [error | {"document_id": ids.get(error["document"])} for error in page["rows"]]
        return Response(ErrorPageSerializer(page).data)


class PromoteView(OneVersionView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, project_id: int, number: int) -> Response:
        """Make it live, and hold it there. With an older version, this is a roll-back."""
        serving.promote(version=self.model())
        self.record(f"Put model {number} to use", f"启用了模型 {number}")
        return Response(status=status.HTTP_204_NO_CONTENT)


class ScoreView(OneVersionView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int, number: int) -> Response:
        """Score it on the evaluation set as that is now."""
        return accepted(training.start_scoring(version=self.model(), by=self.user))


class WeightsView(OneVersionView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, number: int) -> FileResponse:
        """Unpacked, it is a folder for `eventx predict`."""
        version = self.model()
        training.require_weights(version)
        self.record(f"Downloaded model {number}", f"下载了模型 {number}")
        return FileResponse(zip_files(version), as_attachment=True, filename=f"model-{number}-{version.name}.zip")


class OffshootsView(OneVersionView):
    @extend_schema(request=OffshootSerializer, responses={201: OffshootSerializer})
    def post(self, request: Request, project_id: int, number: int) -> Response:
        """Start a project with this one's schema and this model."""
        require_admin(self.user)
        project = serving.start_project_from(version=self.model(), by=self.user, **OffshootSerializer.parse(request))
        self.record(
            f"Copied model {number} to the project {project.name}", f"将模型 {number} 复制到项目 {project.name}"
        )
        return Response(OffshootSerializer(project).data, status.HTTP_201_CREATED)
