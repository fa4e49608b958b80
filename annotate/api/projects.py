"""Projects."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import ManagerView, MemberView, SignedInView, require_admin
from annotate.api.parsing import SchemaField, Shape
from annotate.api.versions import VersionSerializer
from annotate.models import Project, Role, User
from annotate.models.projects import DELETED_KEPT_FOR
from annotate.services import projects
from eventx.schema import Schema, load_preset, preset_names


class CountsSerializer(Shape):
    documents = serializers.IntegerField()
    gold = serializers.IntegerField()
    unfinished = serializers.IntegerField()
    review = serializers.IntegerField()
    archived = serializers.IntegerField(help_text="Not among `documents`.")
    evaluation_gold = serializers.IntegerField()
    suggested = serializers.IntegerField()


class ProjectSummarySerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.ChoiceField(Role.values)
    counts = CountsSerializer()


class WorkflowSerializer(Shape):
    reviews = serializers.BooleanField(help_text="Nothing becomes gold until a reviewer approves it.")
    is_by_assignment = serializers.BooleanField(help_text="People get only what is assigned to them.")
    overlap_percent = serializers.IntegerField(min_value=0, max_value=100)
    overlap_people = serializers.IntegerField(min_value=2, max_value=9)
    claim_hours = serializers.IntegerField(min_value=1, max_value=720)


class ProjectSerializer(ProjectSummarySerializer):
    workflow = WorkflowSerializer()
    is_team = serializers.BooleanField(help_text="It has several members.")
    schema = SchemaField()
    schema_version = serializers.IntegerField()
    live_model = VersionSerializer(allow_null=True)


class NewProjectSerializer(Shape):
    name = serializers.CharField()
    preset = serializers.ChoiceField(
        [*preset_names(), "blank", "sample"],
        help_text="`blank` takes its schema from the first labelled import; `sample` is CEC's with a dozen reports.",
    )


class DeletionSerializer(Shape):
    name = serializers.CharField(help_text="The project's, typed out.")


class DeletedProjectSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    erased_at = serializers.SerializerMethodField()

    def get_erased_at(self, project: Project) -> datetime:
        assert project.deleted_at
        return project.deleted_at + DELETED_KEPT_FOR


def _summary(project: Project, user: User) -> dict[str, object]:
    role = selectors.role_in(project, user)
    return {"id": project.id, "name": project.name, "role": role, "counts": selectors.counts(project)}


class ProjectsView(SignedInView):
    @extend_schema(responses=ProjectSummarySerializer(many=True))
    def get(self, request: Request) -> Response:
        summaries = [_summary(project, self.user) for project in selectors.projects_of(self.user).order_by("-id")]
        return Response(ProjectSummarySerializer(summaries, many=True).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSummarySerializer})
    def post(self, request: Request) -> Response:
        require_admin(self.user)
        fields = NewProjectSerializer.parse(request)
        name, preset = fields["name"], fields["preset"]
        if preset == "sample":
            project = projects.create_sample_project(name=name, by=self.user)
        else:
            project = projects.create_project(
                name=name, schema=None if preset == "blank" else load_preset(preset), by=self.user
            )
        return Response(ProjectSummarySerializer(_summary(project, self.user)).data, status.HTTP_201_CREATED)


class ProjectView(MemberView):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        latest = self.project.schema_versions.latest("id")
        more = {
            "schema": Schema.model_validate(latest.definition),
            "schema_version": latest.id,
            "workflow": self.project,
            "is_team": self.project.memberships.count() > 1,
            "live_model": self.project.live_model,
        }
        return Response(ProjectSerializer(_summary(self.project, self.user) | more).data)


class WorkflowView(ManagerView):
    @extend_schema(request=WorkflowSerializer, responses={204: None})
    def patch(self, request: Request, project_id: int) -> Response:
        projects.set_workflow(project=self.project, by=self.user, **WorkflowSerializer.parse(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class DeletionView(ManagerView):
    @extend_schema(request=DeletionSerializer, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """It can be restored for 30 days."""
        projects.delete_project(project=self.project, by=self.user, **DeletionSerializer.parse(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class DeletedProjectsView(SignedInView):
    @extend_schema(responses=DeletedProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(
            DeletedProjectSerializer(selectors.projects_of(self.user, deleted=True).order_by("id"), many=True).data
        )


class RestorationView(SignedInView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        deleted = get_object_or_404(selectors.projects_of(self.user, deleted=True), id=project_id)
        projects.restore_project(project=deleted, by=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
