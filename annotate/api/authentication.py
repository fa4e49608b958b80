"""How a request says who makes it."""

from drf_spectacular.authentication import SessionScheme
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotate.api.problems import localise
from annotate.models import User
from annotate.services.accounts import user_of_token
from eventx.messages import Message


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        """Makes a missing sign-in a 401, which the pages can tell from a 403."""
        return "Session"


class SessionDescription(SessionScheme):
    target_class = "annotate.api.authentication.SessionAuthentication"


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        if not (user := user_of_token(key)):
            raise exceptions.AuthenticationFailed(
                localise(Message("This token is unknown or revoked.", "令牌无效或已被撤销。"))
            )
        return user, key
