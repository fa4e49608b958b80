"""The list of likely mistakes."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.paging import PageSerializer, PagingSerializer, page_of
from annotate.api.parsing import ItemField, Shape, field_for
from annotate.models import Mistake
from annotate.services.mistakes import settle
from eventx.quoting import Quote


class MistakeSerializer(Shape):
    id = serializers.IntegerField()
    document = serializers.CharField(source="document.name")
    document_id = serializers.IntegerField()
    item = ItemField(source="doubt.item")
    quotes = serializers.ListField(child=field_for(Quote)())
    instead = ItemField(source="doubt.instead", allow_null=True, help_text="Null if the model would delete it.")
    quotes_instead = serializers.ListField(child=field_for(Quote)())


class MistakePageSerializer(PageSerializer):
    rows = MistakeSerializer(many=True)


class DecisionSerializer(Shape):
    accept = serializers.BooleanField(help_text="True changes the gold. False dismisses it for good.")


class ProjectMistakesView(ManagerView):
    def mistakes(self) -> QuerySet[Mistake]:
        return Mistake.objects.filter(document__project=self.project)


class MistakesView(ProjectMistakesView):
    @extend_schema(parameters=[PagingSerializer], responses=MistakePageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Those not yet settled, the likeliest first."""
        waiting = self.mistakes().filter(state=Mistake.State.OPEN).select_related("document").order_by("-weight", "id")
        return Response(MistakePageSerializer(page_of(waiting, **PagingSerializer.parse(request))).data)


class MistakeView(ProjectMistakesView):
    @extend_schema(request=DecisionSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, mistake_id: int) -> Response:
        mistake = get_object_or_404(self.mistakes(), id=mistake_id)
        settle(mistake=mistake, by=self.user, **DecisionSerializer.parse(request))
        return Response(status=status.HTTP_204_NO_CONTENT)
