"""A person's password and tokens, and an admin's list of accounts."""

from django.contrib.auth import update_session_auth_hash
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import SignedInView, require_admin
from annotate.api.authentication import SessionAuthentication
from annotate.api.parsing import Shape
from annotate.api.session import SecretSerializer, UserSerializer
from annotate.api.throttling import OwnAccountThrottle
from annotate.models import User
from annotate.services import accounts


class NewPasswordSerializer(Shape):
    old = serializers.CharField(max_length=1000, trim_whitespace=False)
    new = serializers.CharField(max_length=1000, trim_whitespace=False)


class TokenSerializer(Shape):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    created_at = serializers.DateTimeField(read_only=True)
    used_on = serializers.DateField(read_only=True, allow_null=True)


class AccountView(SignedInView):
    """A token that leaks must not be able to make others, or take the account."""

    authentication_classes = (SessionAuthentication,)


class PasswordView(AccountView):
    throttle_classes = (OwnAccountThrottle,)

    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Signs the person out everywhere else."""
        accounts.change_password(user=self.user, **NewPasswordSerializer.parse(request))
        update_session_auth_hash(request._request, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class TokensView(AccountView):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(TokenSerializer(self.user.tokens.order_by("id"), many=True).data)

    @extend_schema(request=TokenSerializer, responses={201: SecretSerializer})
    def post(self, request: Request) -> Response:
        """The secret is shown only this once. Send it as `Authorization: Bearer SECRET`."""
        secret = accounts.create_token(user=self.user, **TokenSerializer.parse(request))
        return Response({"secret": secret}, status.HTTP_201_CREATED)


class TokenView(AccountView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        get_object_or_404(self.user.tokens, id=token_id).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class UsersView(AccountView):
    @extend_schema(responses=UserSerializer(many=True))
    def get(self, request: Request) -> Response:
        require_admin(self.user)
        return Response(UserSerializer(User.objects.order_by("username"), many=True).data)


class ResetLinkView(AccountView):
    @extend_schema(request=None, responses=SecretSerializer)
    def post(self, request: Request, user_id: int) -> Response:
        """For the link `/reset#SECRET`, which works once, for a day."""
        require_admin(self.user)
        return Response({"secret": accounts.reset_secret(get_object_or_404(User, id=user_id))})
