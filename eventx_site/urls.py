from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from annotate.api.problems import localise
from eventx.messages import Message
from eventx_site.monitoring.metrics import MetricsView

UNKNOWN_HOST = Message(
    "The request is malformed, or names the site by a host that is not in EVENTX_HOSTS.",
    "请求格式有误，或所用的主机名不在 EVENTX_HOSTS 之中。",
)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Every page is the same shell, which holds no data."""
    return HttpResponse((settings.STATIC_ROOT / "index.html").read_bytes())


def editor_page(request: HttpRequest, project: int, document: int) -> HttpResponse:
    """The browser asks for what the editor starts with while it is still loading the scripts."""
    response = page(request)
    paths = (f"projects/{project}/documents/{document}?own=false", "session", f"projects/{project}")
    response["Link"] = ", ".join(f"</api/{path}>; rel=preload; as=fetch; crossorigin" for path in paths)
    return response


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": localise(UNKNOWN_HOST)}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": gettext("Not found.")}, status=404)


def failed(request: HttpRequest) -> JsonResponse:
    id = request.META["HTTP_X_REQUEST_ID"]
    cause = Message(f"The server failed. Its log says why, under {id}.", f"服务器出错，原因见日志中的 {id}。")
    return JsonResponse({"detail": localise(cause)}, status=500)


handler400, handler404, handler500 = bad_request, not_found, failed

urlpatterns = [
    path("api/", include("annotate.api.urls")),
    path("metrics", MetricsView.as_view()),
    path("projects/<int:project>/documents/<int:document>", editor_page),
    re_path(r"^(?!api/|static/)", page),
]
