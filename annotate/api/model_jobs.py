"""Starting the jobs that train or use a model."""

import threading
import time

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.jobs import JobSerializer, accepted
from annotate.api.parsing import Shape
from annotate.jobs.queueing import ACTIVE
from annotate.models import Job
from annotate.services import training
from eventx.document import Document
from eventx.messages import EventXError, Message
from modeling.registry import MODELS

MOST_CHARACTERS_TO_PREDICT = 20_000
LONGEST_WAIT_SECONDS = 30
POLL_SECONDS = 0.05
_may_wait = threading.Semaphore(2)  # more would take the threads that annotators save on


class NewTrainingSerializer(Shape):
    model = serializers.ChoiceField(list(MODELS))
    settings = serializers.DictField(default=dict, help_text="Those that are to differ from the defaults.")
    release = serializers.IntegerField(
        min_value=1, max_value=2**63 - 1, required=False, help_text="Learn from it, not from today's gold."
    )
    then_preannotate = serializers.BooleanField(default=False, help_text="Pre-annotate everything with it afterwards.")


class NewPreannotationSerializer(Shape):
    model = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="A version's number. Left out, the live model."
    )


class NewPredictionSerializer(Shape):
    text = serializers.CharField(max_length=MOST_CHARACTERS_TO_PREDICT, trim_whitespace=False)
    wait = serializers.FloatField(
        min_value=0, max_value=LONGEST_WAIT_SECONDS, default=LONGEST_WAIT_SECONDS, help_text="In seconds."
    )


def _wait_for(job: Job, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    if _may_wait.acquire(blocking=False):
        try:
            while job.state in ACTIVE and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
                job.refresh_from_db()
        finally:
            _may_wait.release()


class TrainingsView(ManagerView):
    @extend_schema(request=NewTrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        fields = NewTrainingSerializer.parse(request)
        return accepted(training.start_training(project=self.project, by=self.user, **fields))


class PreannotationsView(ManagerView):
    @extend_schema(request=NewPreannotationSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Pre-annotate every waiting document, and not only the head of the queue."""
        number = NewPreannotationSerializer.parse(request).get("model")
        version = get_object_or_404(self.project.model_versions, number=number) if number else None
        return accepted(training.start_preannotating(project=self.project, version=version, by=self.user))


class PredictionsView(ManagerView):
    @extend_schema(request=NewPredictionSerializer, responses={200: Document, 202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Annotate a text with the live model. If that outlasts `wait`, the job gets the document as its `result`."""
        fields = NewPredictionSerializer.parse(request)
        job = training.start_predicting(project=self.project, text=fields["text"], by=self.user)
        _wait_for(job, fields["wait"])
        if job.state == Job.State.FAILED and job.summary:
            raise EventXError(Message(**job.summary))
        return Response(job.result) if job.result else accepted(job)


class ChecksView(ManagerView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Look for likely mistakes in the gold."""
        return accepted(training.start_checking(project=self.project, by=self.user))


class RetryView(ManagerView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int, job_id: int) -> Response:
        return accepted(training.retry(job=get_object_or_404(self.project.jobs, id=job_id), by=self.user))
