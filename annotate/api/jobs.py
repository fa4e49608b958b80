"""Watching jobs, and fetching what they made."""

from functools import cached_property
from pathlib import PurePosixPath

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.parsing import Shape, TranslatedSerializer, field_for
from annotate.import_options import ImportOptions
from annotate.jobs import queueing
from annotate.jobs.parts import with_parts
from annotate.jobs.stored_files import open_stored
from annotate.models import Job, Worker
from eventx.document import Document
from eventx.formats.preview import Preview

RECENT_OF_EACH_KIND = 5


class JobSerializer(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Job.Kind.values)
    state = serializers.ChoiceField(Job.State.values)
    subject = serializers.SerializerMethodField(help_text="The files, the format or the model.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)
    stage = TranslatedSerializer(allow_null=True)
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="0 if unknown.")
    seconds_left = serializers.IntegerField(allow_null=True, help_text="In this stage.")
    is_automatic = serializers.SerializerMethodField()
    has_no_worker = serializers.SerializerMethodField(help_text="It waits, and no worker takes jobs of its queue.")
    summary = TranslatedSerializer(allow_null=True)
    report_lines = serializers.IntegerField()
    upload = serializers.IntegerField(
        source="upload_id", allow_null=True, help_text="While its files are on the server."
    )
    can_be_undone = serializers.BooleanField()
    has_output = serializers.BooleanField(source="output")

    def get_is_automatic(self, job: Job) -> bool:
        return not job.created_by_id

    def get_has_no_worker(self, job: Job) -> bool:
        return job.state == Job.State.QUEUED and job.queue not in self._attended_queues

    @cached_property
    def _attended_queues(self) -> set[str]:
        return set(Worker.alive().values_list("queue", flat=True))

    def get_subject(self, job: Job) -> list[str]:
        named = [job.parameters[key] for key in ("name", "format", "model") if key in job.parameters]
        return [*job.parameters.get("files", []), *named]


class LogLineSerializer(Shape):
    at = serializers.CharField()
    text = TranslatedSerializer()


class CurvePointSerializer(Shape):
    step = serializers.IntegerField()
    loss = serializers.FloatField()
    dev_f1 = serializers.FloatField(required=False, help_text="The mean over the layers, on a sample of dev.")


class JobDetailSerializer(JobSerializer):
    log = LogLineSerializer(many=True)
    curve = CurvePointSerializer(many=True)
    result = field_for(Document)(allow_null=True, source="prediction")
    preview = field_for(Preview)(allow_null=True)
    import_options = field_for(ImportOptions)(allow_null=True)


def as_file_name(name: str) -> str:
    return "".join(char if char.isalnum() else "-" for char in name)


def accepted(job: Job) -> Response:
    return Response(JobSerializer(with_parts(job)).data, status.HTTP_202_ACCEPTED)


class JobsView(ManagerView):
    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The latest few of each kind, newest first."""
        jobs = self.project.jobs.filter(first_part=None).defer("report", "log", "curve", "result").order_by("-id")
        recent = [with_parts(job) for kind in Job.Kind for job in jobs.filter(kind=kind)[:RECENT_OF_EACH_KIND]]
        return Response(JobSerializer(sorted(recent, key=lambda job: -job.id), many=True).data)


class JobView(ManagerView):
    @extend_schema(responses=JobDetailSerializer)
    def get(self, request: Request, project_id: int, job_id: int) -> Response:
        return Response(JobDetailSerializer(with_parts(get_object_or_404(self.project.jobs, id=job_id))).data)


class JobReportView(ManagerView):
    @extend_schema(responses=TranslatedSerializer(many=True))
    def get(self, request: Request, project_id: int, job_id: int) -> Response:
        """The faults of a failed import, the oddities of a finished one, or what an export left out."""
        return Response(get_object_or_404(self.project.jobs, id=job_id).report)


class CancelJobView(ManagerView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, project_id: int, job_id: int) -> Response:
        queueing.cancel(get_object_or_404(self.project.jobs, id=job_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class JobOutputView(ManagerView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, job_id: int) -> FileResponse:
        job = get_object_or_404(self.project.jobs.exclude(output=""), id=job_id)
        name = as_file_name(self.project.name) + PurePosixPath(job.output).suffix
        self.record(f"Downloaded the export {name}", f"下载了导出文件 {name}")
        return FileResponse(open_stored(job.output), as_attachment=True, filename=name)
