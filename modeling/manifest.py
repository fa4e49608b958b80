"""A saved model is a folder of two files: this manifest as JSON, and its weights as safetensors."""

from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from eventx.messages import EventXError, Message

MANIFEST_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"


class Manifest(BaseModel):
    """Each model adds what it needs to be built again."""

    format: Literal[1] = 1
    model: str


Kind = TypeVar("Kind", bound=Manifest)


def read_manifest_as(kind: type[Kind], folder: Path) -> Kind:
    try:
        return kind.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    except (OSError, ValidationError) as error:
        raise unreadable(folder / MANIFEST_FILE) from error


def read_manifest(folder: Path) -> Manifest:
    return read_manifest_as(Manifest, folder)


def unreadable(file: Path) -> EventXError:
    return EventXError(
        Message(
            f"{file.parent} holds no model that this version can load: {file.name} is missing or damaged.",
            f"{file.parent} 中没有本版本可加载的模型：{file.name} 缺失或已损坏。",
        )
    )
