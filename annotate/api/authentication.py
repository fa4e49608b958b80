"""How a request says who makes it."""

from drf_spectacular.authentication import SessionScheme
from rest_framework import authentication
from rest_framework.request import Request


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        """Makes a missing sign-in a 401, which the pages can tell from a 403."""
        return "Session"


class SessionDescription(SessionScheme):
    target_class = "annotate.api.authentication.SessionAuthentication"
