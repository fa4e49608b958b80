import json
from typing import Any

from django.db import models
from pydantic_core import from_json, to_json


class EncodedJson(str):
    """A value that is JSON already."""


class _Encoder(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return str(o) if isinstance(o, EncodedJson) else to_json(o).decode()


class _Decoder(json.JSONDecoder):
    def decode(self, s: str, *unused: Any) -> Any:
        return from_json(s)


class LongJsonField(models.JSONField):
    """For annotations. pydantic's codec is several times as fast as Python's, and leaves Chinese unescaped."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.update(encoder=_Encoder, decoder=_Decoder)
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {key: own for key, own in kwargs.items() if key not in ("encoder", "decoder")}
