"""An annotation as rows of tags or a table, by the same functions that exports and models use."""

from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import visibility
from annotate.api.access import MemberView
from annotate.api.parsing import ItemField, Shape
from eventx.head_tail import Folded, to_table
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


class TagsView(MemberView):
    @extend_schema(request=TaggingSerializer, responses=TagView)
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """The tags of `items`, and with `edited_row`, the change that gives the edited tags. It stores nothing."""
        document, fields = self.document(), TaggingSerializer.parse(request)
        visibility.work_to_open(document, self.user)  # refuses those who may not open the document
        text = document.text
        if fault := next(item_faults(text, as_fields(fields["items"])), None):
            raise EventXError(fault)
        tagged = TaggedItems(len(text), fields["items"], self.project.schema())
        view = tagged.view(fields["scheme"])
        if "edited_row" in fields:
            view.change = tagged.change(fields["edited_row"], fields["rows"])
        return Response(view.model_dump())


class PairsSerializer(Shape):
    pairs = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=4, max_length=4),
        help_text="Each is the start and end of a source, and then of its target.",
    )
    is_directed = serializers.BooleanField()


class MarkSerializer(Shape):
    mark = serializers.ChoiceField(["H", "T"])
    is_inverse = serializers.BooleanField()
    row = serializers.IntegerField()
    column = serializers.IntegerField()


class HeadTailView(MemberView):
    @extend_schema(request=PairsSerializer, responses=MarkSerializer(many=True))
    def post(self, request: Request, project_id: int) -> Response:
        """The cells that `tf-ere` would be taught for these pairs."""
        fields = PairsSerializer.parse(request)
        table = to_table([((a, b), (c, d)) for a, b, c, d in fields["pairs"]], is_directed=fields["is_directed"])
        marks = [
            {"mark": mark, **Folded.of(cell)._asdict()}
            for mark, cells in zip("HT", table, strict=True)
            for cell in sorted(cells)
        ]
        return Response(marks)
