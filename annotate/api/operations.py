"""The admin's view of the workers and queues."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import SignedInView, require_admin
from annotate.operations import Operations, check_services, queues, workers


class OperationsView(SignedInView):
    @extend_schema(responses=Operations)
    def get(self, request: Request) -> Response:
        require_admin(self.user)
        return Response(Operations(services=check_services(), queues=queues(), workers=workers()).model_dump())
