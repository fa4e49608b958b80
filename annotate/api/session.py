"""Signing in and joining: the only endpoints that are open to everyone."""

from typing import Any

from django.contrib import auth
from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from annotate.api.authentication import SessionAuthentication
from annotate.api.parsing import Shape
from annotate.api.throttling import AccountThrottle, AddressThrottle
from annotate.models import Role
from annotate.services import accounts, people
from eventx.messages import EventXError, Message


class UserSerializer(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField()
    date_joined = serializers.DateTimeField()
    is_admin = serializers.BooleanField(source="is_superuser")


class SessionSerializer(Shape):
    user = UserSerializer(allow_null=True)
    needs_first_admin = serializers.BooleanField()


class CredentialsSerializer(Shape):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class SecretSerializer(Shape):
    secret = serializers.CharField(max_length=200, help_text="What follows the # of the link.")


class FirstAdminSerializer(CredentialsSerializer, SecretSerializer):
    pass


class InvitedSerializer(Shape):
    project = serializers.CharField(source="project.name")
    role = serializers.ChoiceField(Role.values)
    invited_by = serializers.CharField(source="created_by.username")


class JoiningSerializer(SecretSerializer):
    username = serializers.CharField(max_length=150, default="", help_text="Of a new account, if nobody is signed in.")
    password = serializers.CharField(max_length=1000, default="", trim_whitespace=False)


class JoinedSerializer(Shape):
    project = serializers.IntegerField()


class ResettingSerializer(SecretSerializer):
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class OpenView(views.APIView):
    authentication_classes = (SessionAuthentication,)
    permission_classes = ()
    throttle_classes: tuple[type[BaseThrottle], ...] = (AddressThrottle,)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # DRF checks only those who are signed in, which would let another site make the first admin.
        SessionAuthentication().enforce_csrf(request)

    def check_throttles(self, request: Request) -> None:
        """DRF would count a refused try in the later ones too, and made-up names would then fill their cache."""
        for throttle in self.get_throttles():
            if not throttle.allow_request(request, self):
                self.throttled(request, throttle.wait() or 1)

    def describe(self, request: Request) -> Response:
        get_token(request._request)
        user = request._request.user if request._request.user.is_authenticated else None
        session = {"user": user, "needs_first_admin": not user and accounts.needs_first_admin()}
        return Response(SessionSerializer(session).data)


class SessionView(OpenView):
    throttle_classes = (AddressThrottle, AccountThrottle)

    @extend_schema(responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        """Who is signed in. Also sets the cookie whose value writes must send as X-CSRFToken."""
        return self.describe(request)

    @extend_schema(request=CredentialsSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        credentials = CredentialsSerializer.parse(request)
        if not (user := auth.authenticate(request._request, **credentials)):
            raise EventXError(Message("The user name or the password is wrong.", "用户名或密码不正确。"))
        AccountThrottle.forget(request, self)
        auth.login(request._request, user)
        return self.describe(request)

    @extend_schema(responses={200: SessionSerializer})
    def delete(self, request: Request) -> Response:
        auth.logout(request._request)
        return self.describe(request)


class FirstAdminView(OpenView):
    @extend_schema(request=FirstAdminSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Works only while the site has no account, and with the secret that it printed when it started."""
        auth.login(request._request, accounts.create_first_admin(**FirstAdminSerializer.parse(request)))
        return self.describe(request)


class InvitedView(OpenView):
    @extend_schema(request=SecretSerializer, responses=InvitedSerializer)
    def post(self, request: Request) -> Response:
        """What an invitation is to. It uses nothing up."""
        return Response(InvitedSerializer(people.invitation_for(**SecretSerializer.parse(request))).data)


class JoinView(OpenView):
    @extend_schema(request=JoiningSerializer, responses=JoinedSerializer)
    def post(self, request: Request) -> Response:
        signed_in = request.user if request.user.is_authenticated else None
        user, project = people.join(user=signed_in, **JoiningSerializer.parse(request))
        auth.login(request._request, user)
        return Response({"project": project.id})


class ResetView(OpenView):
    @extend_schema(request=ResettingSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Set a new password by an admin's link, and sign in."""
        auth.login(request._request, accounts.reset_password(**ResettingSerializer.parse(request)))
        return self.describe(request)
