"""`/healthz` and `/readyz`. They answer whatever the host name or scheme, since probes come by address."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from annotate.operations import check_services
from eventx_site.guards import Handler


def answer_probes(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        if request.path == "/healthz":
            return JsonResponse({"alive": True})
        if request.path == "/readyz":
            services = check_services()
            # People can annotate without the others, so only the database takes the site out of service.
            return JsonResponse(services.model_dump(), status=200 if services.database else 503)
        return get_response(request)

    return handle
