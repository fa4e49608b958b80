"""An annotation as rows of tags, by the same functions that exports use."""

from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import DocumentMemberView
from annotate.api.parsing import ItemField, Shape
from eventx.integrity import item_faults
from eventx.items import as_fields
from eventx.messages import EventXError
from eventx.tag_rows import ROWS, Row, TaggedItems, TagView


class TaggingSerializer(Shape):
    scheme = serializers.ChoiceField(list(ROWS))
    items = serializers.ListField(child=ItemField())
    edited_row = serializers.ChoiceField(get_args(Row), required=False)
    rows = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(trim_whitespace=False)),
        default=dict,
        help_text="As they were edited.",
    )


class TagsView(DocumentMemberView):
    @extend_schema(request=TaggingSerializer, responses=TagView)
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """The tags of `items`, and with `edited_row`, the change that gives the edited tags. It stores nothing."""
        text, fields = self.document().text, TaggingSerializer.parse(request)
        if fault := next(item_faults(text, as_fields(fields["items"])), None):
            raise EventXError(fault)
        tagged = TaggedItems(len(text), fields["items"], self.project.schema())
        view = tagged.view(fields["scheme"])
        if "edited_row" in fields:
            view.change = tagged.change(fields["edited_row"], fields["rows"])
        return Response(view.model_dump())
