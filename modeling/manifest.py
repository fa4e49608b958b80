"""A saved model is a folder of two files: this manifest as JSON, and its weights as safetensors."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from eventx.items import Kind
from eventx.messages import EventXError, Message
from eventx.versions import require_known_format

MANIFEST_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
MODEL_FILES = (MANIFEST_FILE, WEIGHTS_FILE)
FORMAT = 1


class Manifest(BaseModel):
    """Each model adds what it needs to be built again."""

    format: int = FORMAT
    model: str
    weights_sha256: str = ""
    renamed: list[tuple[Kind, str, str]] = Field([], description="Labels that it learned, and what to call them.")


class DamagedModelError(EventXError):
    def __init__(self, file: Path) -> None:
        super().__init__(
            Message(
                f"{file.parent} holds no model that can be loaded: {file.name} is missing or damaged.",
                f"{file.parent} 中没有可加载的模型：{file.name} 缺失或已损坏。",
            )
        )


Own = TypeVar("Own", bound=Manifest)


def read_manifest_as(kind: type[Own], folder: Path) -> Own:
    try:
        return kind.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    except (OSError, ValidationError) as error:
        raise DamagedModelError(folder / MANIFEST_FILE) from error


def read_manifest(folder: Path) -> Manifest:
    manifest = read_manifest_as(Manifest, folder)
    require_known_format(Message("This model", "此模型"), manifest.format, FORMAT)
    return manifest
