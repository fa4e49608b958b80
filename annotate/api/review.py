"""Returning a document, and fixing its text. Approving one is finishing its verdict."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView, ReviewerView
from annotate.api.parsing import Shape
from annotate.models.comments import MAX_COMMENT_LENGTH
from annotate.services.review import return_document
from annotate.services.texts import fix_text
from eventx.document import MAX_CHARACTERS
from eventx.text_fixes import TextFix

LONGEST_FIX = 500


class ReturnSerializer(Shape):
    to = serializers.ListField(child=serializers.CharField(max_length=150), min_length=1, max_length=100)
    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH)


class TextFixSerializer(Shape):
    start = serializers.IntegerField(min_value=0, max_value=MAX_CHARACTERS)
    old = serializers.CharField(max_length=LONGEST_FIX, trim_whitespace=False)
    new = serializers.CharField(max_length=LONGEST_FIX, trim_whitespace=False, allow_blank=True)


class TextVersionSerializer(TextFixSerializer):
    number = serializers.IntegerField()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()


class ReturnView(ReviewerView):
    @extend_schema(request=ReturnSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        return_document(document=self.document(), by=self.user, **ReturnSerializer.parse(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class TextVersionsView(ManagerView):
    @extend_schema(responses=TextVersionSerializer(many=True))
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        versions = self.document().text_versions.select_related("author").order_by("number")
        return Response(TextVersionSerializer(versions, many=True).data)

    @extend_schema(request=TextFixSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """Put `new` in place of `old`, which stands at `start`. All labels follow."""
        fix_text(document=self.document(), by=self.user, fix=TextFix(**TextFixSerializer.parse(request)))
        return Response(status=status.HTTP_204_NO_CONTENT)
