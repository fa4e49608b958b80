"""Requests in, and pydantic values in and out."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import IO, Any, cast

from drf_spectacular.utils import extend_schema_field
from pydantic import BaseModel
from pydantic_core import from_json, to_json
from rest_framework import parsers, renderers, serializers
from rest_framework.request import Request

from eventx.changes import Change
from eventx.integrity import has_nul
from eventx.items import Item
from eventx.messages import EventXError, Message
from eventx.schema import Schema
from eventx.suggestions import RunnersUp

# It takes pydantic models too, although its annotations do not say so.
_described_by = cast(Callable[[type[BaseModel]], Callable[[type], type]], extend_schema_field)


class JsonParser(parsers.BaseParser):
    """Refuses what the database could not store: NUL, lone surrogates, NaN and very deep nesting."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read()
        try:
            data = from_json(body, allow_inf_nan=False)
        except ValueError as error:
            raise EventXError(
                Message(f"The request is not JSON: {error}.", f"请求不是有效的 JSON：{error}。")
            ) from error
        if has_nul(body):
            raise EventXError(Message("The request holds a NUL character.", "请求含有空字符（NUL）。"))
        return data


class JsonRenderer(renderers.JSONRenderer):
    """pydantic's encoder is several times as fast as Python's."""

    def render(self, data: Any, *unused: Any, **unused_too: Any) -> bytes:
        return b"" if data is None else to_json(data, inf_nan_mode="null", fallback=str)


class Shape(serializers.Serializer[Any]):
    """A request or a response that is no table's row."""

    @classmethod
    def parse(cls, request: Request) -> dict[str, Any]:
        data = request.query_params.dict() if request.method == "GET" else request.data
        return dict(cls._checker(partial=request.method == "PATCH").run_validation(data))

    @classmethod
    @cache
    def _checker(cls, *, partial: bool) -> "Shape":
        """Making one copies all of its fields, and checking leaves it as it was."""
        return cls(partial=partial)


class ValueField(serializers.Field[Any, Any, Any, Any]):
    """Holds a value that `eventx` defines. The renderer writes it, or the JSON that is stored for it."""

    model: type[BaseModel]

    def to_representation(self, value: Any) -> Any:
        return value

    def to_internal_value(self, data: Any) -> BaseModel:
        return self.model.model_validate_json(data) if isinstance(data, str) else self.model.model_validate(data)


@cache
def field_for(model: type[BaseModel]) -> type[ValueField]:
    return _described_by(model)(type(f"{model.__name__}Field", (ValueField,), {"model": model}))


ItemField, ChangeField, RunnersUpField, SchemaField = map(field_for, (Item, Change, RunnersUp, Schema))


class TranslatedSerializer(Shape):
    en = serializers.CharField()
    zh = serializers.CharField()
