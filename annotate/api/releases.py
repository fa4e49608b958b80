"""Making and exporting releases."""

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.jobs import JobSerializer, accepted, as_file_name
from annotate.api.parsing import Shape, field_for
from annotate.jobs.stored_files import open_stored
from annotate.models.projects import MAX_NAME_LENGTH
from annotate.services import audit, releases
from eventx.formats.contexts import WriteOptions
from eventx.formats.writing import FORMATS


class NewReleaseSerializer(Shape):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    notes = serializers.CharField(
        max_length=10_000, allow_blank=True, default="", help_text="Markdown, for its data card."
    )


class ReleaseFileSerializer(Shape):
    id = serializers.IntegerField()
    format = serializers.CharField()
    options = serializers.CharField(help_text="As JSON.")
    sha256 = serializers.CharField()


class ReleaseSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    created_by = serializers.CharField(allow_null=True)
    sizes = serializers.DictField(child=serializers.IntegerField(), help_text="Documents by split.")
    card = serializers.CharField(help_text="Markdown.")
    files = ReleaseFileSerializer(many=True)


class PackingSerializer(Shape):
    format = serializers.ChoiceField(list(FORMATS))
    options = field_for(WriteOptions)(default=WriteOptions)


class ReleasesView(ManagerView):
    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        found = self.project.releases.select_related("created_by").prefetch_related("files").order_by("-id")
        return Response(ReleaseSerializer(found, many=True).data)

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Freeze the gold as it is now."""
        return accepted(
            releases.start_release(project=self.project, by=self.user, **NewReleaseSerializer.parse(request))
        )


class ReleaseFilesView(ManagerView):
    @extend_schema(request=PackingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int, release_id: int) -> Response:
        """Once the job is done, the file is among the release's."""
        release, fields = get_object_or_404(self.project.releases, id=release_id), PackingSerializer.parse(request)
        return accepted(
            releases.start_packing(
                release=release, by=self.user, format_name=fields["format"], options=fields["options"]
            )
        )


class ReleaseFileView(ManagerView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, release_id: int, file_id: int) -> FileResponse:
        packed = get_object_or_404(get_object_or_404(self.project.releases, id=release_id).files, id=file_id)
        audit.record(self.project, self.user, releases.describe_download(packed.release, packed.format))
        name = as_file_name(f"{self.project.name} {packed.release.name} {packed.format}")
        return FileResponse(open_stored(packed.file), as_attachment=True, filename=f"{name}.zip")
