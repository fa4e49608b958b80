"""Editing, importing and exporting a project's schema."""

from typing import get_args

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.access import ManagerView
from annotate.api.parsing import JsonParser, SchemaField, Shape
from annotate.services import schemas
from eventx.formats.schemas import MAX_SCHEMA_BYTES, read_schema, write_schema
from eventx.items import Kind
from eventx.schema import load_preset, preset_names


class MergeSerializer(Shape):
    kind = serializers.ChoiceField(get_args(Kind))
    id = serializers.CharField(trim_whitespace=False)
    into = serializers.CharField(trim_whitespace=False)


class AttributeMergeSerializer(Shape):
    attribute = serializers.IntegerField(min_value=0, help_text="Its place in the list.")
    into = serializers.IntegerField(min_value=0)


class SchemaChangeSerializer(Shape):
    schema = SchemaField(help_text="It still has the labels that are to be merged.")
    based_on = serializers.IntegerField(help_text="The project's `schema_version`.")
    merges = MergeSerializer(many=True, default=list)
    attribute_merges = AttributeMergeSerializer(many=True, default=list)


class SchemaAdditionSerializer(Shape):
    file = serializers.FileField(required=False, help_text="An exported schema, or brat's annotation.conf.")
    preset = serializers.ChoiceField(list(preset_names()), required=False)

    def validate(self, fields: dict[str, object]) -> dict[str, object]:
        if len(fields) != 1:
            raise serializers.ValidationError("Give a file or a preset.")
        return fields


class SchemaView(ManagerView):
    parser_classes = (JsonParser, parsers.MultiPartParser)

    @extend_schema(responses={(200, "application/json"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int) -> HttpResponse:
        """As a file, in the names that exports use."""
        attachment = {"Content-Disposition": 'attachment; filename="schema.json"'}
        return HttpResponse(write_schema(self.project.schema()), "application/json", headers=attachment)

    @extend_schema(request={"application/json": SchemaChangeSerializer}, responses={204: None})
    def put(self, request: Request, project_id: int) -> Response:
        """Refused, with counts, if annotations use what it would delete or forbid."""
        fields = SchemaChangeSerializer.parse(request)
        fields["merges"] = [(own["kind"], own["id"], own["into"]) for own in fields["merges"]]
        fields["attribute_merges"] = [(own["attribute"], own["into"]) for own in fields["attribute_merges"]]
        schemas.change_schema(project=self.project, **fields)
        self.record("Changed the schema", "修改了标注体系")
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=SchemaAdditionSerializer, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Add all that a file or a preset has. Nothing is removed."""
        fields = SchemaAdditionSerializer.parse(request)
        file = fields.get("file")
        other = read_schema(file.name, file.read(MAX_SCHEMA_BYTES + 1)) if file else load_preset(fields["preset"])
        schemas.add_to_schema(project=self.project, other=other)
        self.record("Added to the schema", "扩充了标注体系")
        return Response(status=status.HTTP_204_NO_CONTENT)
