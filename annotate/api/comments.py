"""Comments on a document, and skips."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import visibility
from annotate.api.access import MemberView
from annotate.api.parsing import Shape
from annotate.models.comments import MAX_COMMENT_LENGTH
from annotate.services import comments


class NewCommentSerializer(Shape):
    text = serializers.CharField(max_length=MAX_COMMENT_LENGTH)
    start = serializers.IntegerField(min_value=0, allow_null=True, default=None)
    end = serializers.IntegerField(min_value=0, allow_null=True, default=None)
    is_skip = serializers.BooleanField(default=False, help_text="Pass the document up, with `text` as the reason.")


class CommentSerializer(Shape):
    id = serializers.IntegerField()
    author = serializers.CharField(source="author.username")
    addressee = serializers.CharField(allow_null=True, help_text="The person that it was returned to.")
    created_at = serializers.DateTimeField()
    text = serializers.CharField()
    start = serializers.IntegerField(allow_null=True)
    end = serializers.IntegerField(allow_null=True)
    is_skip = serializers.BooleanField()


class CommentsView(MemberView):
    @extend_schema(request=NewCommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        comment = comments.add_comment(document=self.document(), user=self.user, **NewCommentSerializer.parse(request))
        return Response(CommentSerializer(comment).data, status.HTTP_201_CREATED)


class CommentView(MemberView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, document_id: int, comment_id: int) -> Response:
        """Deleting a skip puts the document back in its author's queue."""
        document = self.document()
        seen = [own.id for own in visibility.comments_for(document, self.user)]
        comment = get_object_or_404(document.comments.filter(id__in=seen), id=comment_id)
        comments.delete_comment(comment=comment, user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
