"""A project's members, and invitations to it."""

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.parsing import Shape
from annotate.api.session import SecretSerializer
from annotate.models import Role
from annotate.services import people


class MemberSettingsSerializer(Shape):
    role = serializers.ChoiceField(Role.values)
    tests_left = serializers.IntegerField(min_value=0, max_value=100, help_text="Gold documents to score them on.")


class MemberSerializer(MemberSettingsSerializer):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")


class NewInvitationSerializer(Shape):
    role = serializers.ChoiceField(Role.values)
    days = serializers.IntegerField(min_value=1, max_value=30, default=7)


class InvitationSerializer(Shape):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Role.values)
    ends_at = serializers.DateTimeField()


class NewMemberSerializer(Shape):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, allow_blank=True, default="", trim_whitespace=False)
    role = serializers.ChoiceField(Role.values)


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
        people.remove_member(membership=get_object_or_404(self.project.memberships, id=member_id), by=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=MemberSettingsSerializer, responses={204: None})
    def patch(self, request: Request, project_id: int, member_id: int) -> Response:
        membership = get_object_or_404(self.project.memberships, id=member_id)
        people.change_member(membership=membership, by=self.user, **MemberSettingsSerializer.parse(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class InvitationsView(ManagerView):
    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        unused = self.project.invitations.filter(ends_at__gt=timezone.now()).order_by("id")
        return Response(InvitationSerializer(unused, many=True).data)

    @extend_schema(request=NewInvitationSerializer, responses={201: SecretSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """For the link `/join#SECRET`, which lets one person in. It is shown only this once."""
        secret = people.invite(project=self.project, by=self.user, **NewInvitationSerializer.parse(request))
        return Response({"secret": secret}, status.HTTP_201_CREATED)


class InvitationView(ManagerView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        get_object_or_404(self.project.invitations, id=invitation_id).delete()
        self.record("Withdrew an invitation", "撤回了一个邀请")
        return Response(status=status.HTTP_204_NO_CONTENT)
