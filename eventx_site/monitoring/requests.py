"""Each request gets an id, a line in the log, and its place in the metrics."""

import logging
import re
import time
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Counter, Histogram

from annotate.tracing import working_for
from eventx_site.guards import Handler

logger = logging.getLogger(__name__)

PROXYS_ID = re.compile(r"[\w.-]{8,64}", re.ASCII)
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
ANSWERS = Counter("eventx_requests", "Requests answered.", ["method", "route", "status"])
SECONDS = Histogram("eventx_request_seconds", "Time to answer.", ["method", "route"])


def observe(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        id = request.META["HTTP_X_REQUEST_ID"] = given if PROXYS_ID.fullmatch(given) else uuid4().hex
        with working_for(f"request={id}"):
            began = time.perf_counter()
            response = get_response(request)
            seconds = time.perf_counter() - began
            # Only what we name is a label, or a caller could make any number of them.
            method = request.method if request.method in METHODS else "other"
            route = request.resolver_match.route if request.resolver_match else "other"
            ANSWERS.labels(method, route, response.status_code).inc()
            SECONDS.labels(method, route).observe(seconds)
            logger.info("%s %r %s %.0f ms", method, request.path, response.status_code, 1000 * seconds)
        response["X-Request-ID"] = id
        return response

    return handle
