"""Starting imports and exports."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.jobs import JobSerializer, accepted
from annotate.api.parsing import Shape, field_for
from annotate.export_filter import ExportFilter
from annotate.import_options import ImportOptions
from annotate.jobs.queueing import ACTIVE, cancel
from annotate.models import Upload
from annotate.services import files
from eventx.formats.contexts import WriteOptions
from eventx.formats.writing import FORMATS


class ImportSerializer(Shape):
    preview = serializers.BooleanField(default=False, help_text="Only read the start of it; see the job's `preview`.")
    options = field_for(ImportOptions)(default=ImportOptions, help_text="In a form, as JSON.")


class NewImportSerializer(ImportSerializer):
    uploads = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class NewExportSerializer(Shape):
    format = serializers.ChoiceField(list(FORMATS))
    filter = field_for(ExportFilter)(default=ExportFilter)
    options = field_for(WriteOptions)(default=WriteOptions)


class ImportsView(ManagerView):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=NewImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """The job's `upload` stays for a day, or until it is imported."""
        fields = NewImportSerializer.parse(request)
        upload = files.store_upload(project=self.project, files=fields.pop("uploads"))
        return accepted(files.start_import(upload=upload, by=self.user, **fields))


class UploadView(ManagerView):
    def upload(self) -> Upload:
        return get_object_or_404(Upload, project=self.project, id=self.kwargs["upload_id"])

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Import it after a preview or a failure, or preview it with other options."""
        return accepted(files.start_import(upload=self.upload(), by=self.user, **ImportSerializer.parse(request)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, upload_id: int) -> Response:
        upload = self.upload()
        for job in upload.jobs.filter(state__in=ACTIVE):
            cancel(job)
        files.discard_upload(upload=upload)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ExportsView(ManagerView):
    @extend_schema(request=NewExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        fields = NewExportSerializer.parse(request)
        asked = {"format_name": fields["format"], "wanted": fields["filter"], "options": fields["options"]}
        return accepted(files.start_export(project=self.project, by=self.user, **asked))
