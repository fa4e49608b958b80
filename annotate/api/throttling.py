"""Limits on guessing a password or a secret."""

from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle
from rest_framework.views import APIView

from annotate.services.accounts import hash_secret


class AddressThrottle(SimpleRateThrottle):
    """Wide enough for a whole lab to sign in from one address at once."""

    rate = "120/minute"

    def get_cache_key(self, request: Request, view: APIView) -> str | None:
        return f"address:{hash_secret(self.get_ident(request))}" if request.method == "POST" else None


class AccountThrottle(SimpleRateThrottle):
    """By address too, or anyone could lock a person out."""

    rate = "10/900"  # tries, and seconds

    def parse_rate(self, rate: str | None) -> tuple[int, int]:
        tries, seconds = str(rate).split("/")
        return int(tries), int(seconds)

    def get_cache_key(self, request: Request, view: APIView) -> str | None:
        if request.method != "POST":
            return None
        name = self.account(request)
        return f"account:{hash_secret(f'{self.get_ident(request)} {name}')}"

    def account(self, request: Request) -> str:
        return str(request.data.get("username", "")).strip() if isinstance(request.data, dict) else ""

    @classmethod
    def forget(cls, request: Request, view: APIView) -> None:
        """The right password was given, so only wrong ones add up."""
        cache.delete(cls().get_cache_key(request, view) or "")


class OwnAccountThrottle(AccountThrottle):
    def account(self, request: Request) -> str:
        return request.user.get_username()
