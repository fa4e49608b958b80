from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@never_cache
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Every page is the same shell, which holds no data; the policy keeps it from loading anything from elsewhere."""
    shell = (settings.STATIC_ROOT / "index.html").read_bytes()
    return HttpResponse(shell, headers={"Content-Security-Policy": "default-src 'self'; base-uri 'none'"})


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": gettext("Not found.")}, status=404)


handler404 = not_found
urlpatterns = [
    path("api/", include("annotate.api.urls")),
    re_path(r"^(?!api/|static/)", page),
]
