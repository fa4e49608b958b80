"""Every refusal is `{"detail": "..."}`, in the language that the request asks for."""

import logging
from collections.abc import Iterator
from typing import Any

import pydantic
from django.conf import settings
from django.core import exceptions as django_errors
from django.utils.translation import get_language
from rest_framework import exceptions, status
from rest_framework.response import Response

from annotate.errors import ConflictError, ForbiddenError
from annotate.outages import outage
from eventx.messages import EventXError, Message

logger = logging.getLogger(__name__)

STATUS_OF = {ConflictError: status.HTTP_409_CONFLICT, ForbiddenError: status.HTTP_403_FORBIDDEN}


def localise(message: Message) -> str:
    return message.zh if (get_language() or "").startswith("zh") else message.en


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case EventXError():
            return _refusal(localise(error.message), STATUS_OF.get(type(error), status.HTTP_400_BAD_REQUEST))
        case django_errors.TooManyFilesSent():
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            too_many = Message(
                f"Send at most {limit} files at once, or a zip.", f"一次最多上传 {limit} 个文件，更多请打包为 zip。"
            )
            return _refusal(localise(too_many))
        case django_errors.ValidationError():
            return _refusal(" ".join(error.messages))
        case pydantic.ValidationError():
            first = error.errors()[0]
            return _refusal(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        case exceptions.ValidationError():
            return _refusal(" ".join(_sentences(error.detail)))
        case exceptions.Throttled():
            wait = error.wait  # type: ignore[attr-defined]
            minutes = -(-wait // 60)
            later = Message(f"Too many tries. Try again in {minutes} min.", f"尝试次数过多，请 {minutes} 分钟后再试。")
            return Response({"detail": localise(later)}, error.status_code, headers={"Retry-After": str(wait)})
    if cause := outage(error):
        logger.error("%s (%s)", cause, error)
        return _refusal(localise(cause), status.HTTP_503_SERVICE_UNAVAILABLE)
    from rest_framework.views import exception_handler  # it imports the authentication, which imports this

    return exception_handler(error, context)


def _refusal(detail: str, code: int = status.HTTP_400_BAD_REQUEST) -> Response:
    return Response({"detail": detail}, status=code)


def _sentences(detail: object) -> Iterator[str]:
    if isinstance(detail, dict):
        yield from (f"{field}: {' '.join(_sentences(errors))}" for field, errors in detail.items())
    elif isinstance(detail, list):
        yield from (sentence for errors in detail for sentence in _sentences(errors))
    else:
        yield str(detail)
