"""The models that there are. A model's module, and torch with it, loads only when it is used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from pydantic import ValidationError

from eventx.document import Document
from eventx.messages import EventXError, Message, Progress, no_progress
from eventx.schema import Schema
from eventx.schema_inference import infer_schema
from modeling.interface import Model
from modeling.manifest import read_manifest
from modeling.settings import HeadSettings, JointSettings, Settings


@dataclass(frozen=True)
class Entry:
    implementation: str
    settings: type[Settings]
    trains_in_seconds: bool

    def model_class(self) -> type[Model]:
        model_class: type[Model] = resolve_name(self.implementation)
        return model_class


DEFAULT_MODEL = "joint"
MODELS = {
    "joint": Entry("modeling.joint:JointModel", JointSettings, trains_in_seconds=False),
    "quick": Entry("modeling.quick:QuickModel", HeadSettings, trains_in_seconds=True),
}


def parse_settings(name: str, values: Mapping[str, object]) -> Settings:
    settings = _entry(name).settings
    try:
        return settings.model_validate(values)
    except ValidationError as error:
        first, known = error.errors()[0], ", ".join(settings.model_fields)
        key = first["loc"][0]
        if first["type"] == "extra_forbidden":
            cause = Message(
                f"{name} has no setting “{key}”. It has: {known}.", f"{name} 没有设置项“{key}”，可用：{known}。"
            )
        else:
            cause = Message(f"The setting “{key}” is wrong: {first['msg']}.", f"设置项“{key}”有误：{first['msg']}。")
        raise EventXError(cause) from error


def train_model(
    name: str,
    train: Sequence[Document],
    dev: Sequence[Document] = (),
    *,
    schema: Schema | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress = no_progress,
) -> Model:
    parsed = parse_settings(name, settings or {})
    return _entry(name).model_class().learn(train, dev, schema or infer_schema([*train, *dev]), parsed, progress)


def load_model(folder: str | Path) -> Model:
    return _entry(read_manifest(Path(folder)).model).model_class().load(Path(folder))


def _entry(name: str) -> Entry:
    if name not in MODELS:
        known = ", ".join(MODELS)
        raise EventXError(
            Message(f"There is no model “{name}”. There are: {known}.", f"没有模型“{name}”，可用：{known}。")
        )
    return MODELS[name]
