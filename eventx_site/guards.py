"""For every request: a limit of size, and a policy that lets pages load nothing from elsewhere."""

import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import translation

from annotate.api.problems import localise
from eventx.messages import Message

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
# The first that matches a path. Nobody need be signed in for the last.
LIMITS = (
    (re.compile(r"/api/projects/\d+/imports$"), settings.MAX_UPLOAD_BYTES, "1 GB"),
    (re.compile(r"/api/projects/"), 20 * 1024**2, "20 MB"),
    (re.compile(""), 64 * 1024, "64 KB"),
)
NO_LENGTH = Message("The request must state its Content-Length.", "请求必须带有 Content-Length。")


def guard(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        response = _refusal(request) or get_response(request)
        response["Content-Security-Policy"] = POLICY
        response.setdefault("Cache-Control", "no-store")
        return response

    return handle


def _refusal(request: HttpRequest) -> JsonResponse | None:
    length = str(request.META.get("CONTENT_LENGTH") or "")
    if not length and "HTTP_TRANSFER_ENCODING" in request.META:
        return _refuse(request, NO_LENGTH, 411)
    most, said = next((most, said) for path, most, said in LIMITS if path.match(request.path))
    if length.isdecimal() and int(length) > most:
        return _refuse(request, Message(f"The request is over the limit of {said}.", f"请求超过 {said} 的上限。"), 413)
    return None


def _refuse(request: HttpRequest, cause: Message, status: int) -> JsonResponse:
    with translation.override(translation.get_language_from_request(request)):
        return JsonResponse({"detail": localise(cause)}, status=status)
