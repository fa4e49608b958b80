"""Projects and their members."""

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
from annotate.services import people, projects
from eventx.schema import Schema, load_preset, preset_names


class CountsSerializer(Shape):
    documents = serializers.IntegerField()
    gold = serializers.IntegerField()
    evaluation_gold = serializers.IntegerField()
    suggested = serializers.IntegerField()


class ProjectSummarySerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.ChoiceField(Role.values)
    counts = CountsSerializer()


class ProjectSerializer(ProjectSummarySerializer):
    schema = SchemaField()
    schema_version = serializers.IntegerField()
    live_model = VersionSerializer(allow_null=True)


class NewProjectSerializer(Shape):
    name = serializers.CharField()
    preset = serializers.ChoiceField(
        [*preset_names(), "blank", "sample"],
        help_text="`blank` takes its schema from the first labelled import; `sample` is CEC's with a dozen reports.",
    )


class MemberSerializer(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")
    role = serializers.ChoiceField(Role.values)


class NewMemberSerializer(Shape):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, allow_blank=True, default="", trim_whitespace=False)
    role = serializers.ChoiceField(Role.values)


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
            "live_model": self.project.live_model,
        }
        return Response(ProjectSerializer(_summary(self.project, self.user) | more).data)


class MembersView(ManagerView):
    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            MemberSerializer(self.project.memberships.select_related("user").order_by("id"), many=True).data
        )

    @extend_schema(request=NewMemberSerializer, responses={201: MemberSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """With a password, this makes a new account; without one, it adds an existing account."""
        membership = people.add_member(project=self.project, by=self.user, **NewMemberSerializer.parse(request))
        return Response(MemberSerializer(membership).data, status.HTTP_201_CREATED)


class MembershipView(ManagerView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        people.remove_member(membership=get_object_or_404(self.project.memberships, id=member_id))
        return Response(status=status.HTTP_204_NO_CONTENT)
