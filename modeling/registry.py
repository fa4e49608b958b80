"""The models that there are. A model's module, and torch with it, loads only when it is used."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from pydantic import ValidationError

from eventx.document import Document, Layer
from eventx.messages import EventXError, Message, Progress, no_progress
from eventx.schema import Schema
from eventx.schema_inference import infer_schema
from modeling.interface import Model
from modeling.manifest import read_manifest
from modeling.published.settings import CausalSettings, LatticeSettings, MattSettings, RecordSettings, TableSettings
from modeling.settings import HeadSettings, JointSettings, Settings


@dataclass(frozen=True)
class Entry:
    implementation: str
    settings: type[Settings]
    purpose: Message
    trains_in_seconds: bool = False
    needs: tuple[tuple[Layer, ...], ...] = ((Layer.EVENTS, Layer.MENTIONS),)  # gold for one layer of each group
    gives: tuple[Layer, ...] = tuple(Layer)

    def lacking(self, labelled: Collection[str]) -> list[tuple[Layer, ...]]:
        return [group for group in self.needs if not any(layer in labelled for layer in group)]

    def model_class(self) -> type[Model]:
        model_class: type[Model] = resolve_name(self.implementation)
        return model_class


DEFAULT_MODEL = "joint"
CHEAP_MODEL = "quick"
MODELS = {
    "joint": Entry(
        "modeling.joint:JointModel",
        JointSettings,
        Message(
            "Leaves the fewest corrections. It fine-tunes the encoder, which takes many minutes on a CPU.",
            "需要的修改最少。它会微调编码器，在 CPU 上耗时较长。",
        ),
    ),
    "quick": Entry(
        "modeling.quick:QuickModel",
        HeadSettings,
        Message(
            "Nearly as accurate as joint, and trains in seconds on a few dozen documents.",
            "准确率与 joint 相近，几十篇文档只需数秒即可训练完。",
        ),
        trains_in_seconds=True,
    ),
    "bigru-matt": Entry(
        "modeling.published.bigru_matt.model:MattModel",
        MattSettings,
        Message(
            "A published model of argument roles. It links the triggers and mentions that another model finds.",
            "已发表的论元角色模型，为其他模型识别出的触发词和要素连线。",
        ),
        needs=((Layer.EVENTS,), (Layer.ARGUMENTS,)),
        gives=(Layer.ARGUMENTS,),
    ),
    "cnn-bigru-crf": Entry(
        "modeling.published.cnn_bigru_crf.model:CausalModel",
        CausalSettings,
        Message(
            "A published model of triggers and causal relations. It fine-tunes the encoder, which takes many minutes.",
            "已发表的触发词与因果关系模型。它会微调编码器，耗时较长。",
        ),
        needs=((Layer.EVENTS,), (Layer.RELATIONS,)),
        gives=(Layer.EVENTS, Layer.RELATIONS),
    ),
    "fb-lattice": Entry(
        "modeling.published.fb_lattice.model:LatticeModel",
        LatticeSettings,
        Message(
            "A published model of triggers, mentions and roles in Chinese. Less accurate, but it runs no encoder.",
            "已发表的中文触发词、要素与角色模型。准确率较低，但预测时不需要编码器。",
        ),
        gives=(Layer.MENTIONS, Layer.EVENTS, Layer.ARGUMENTS),
    ),
    "tf-ere": Entry(
        "modeling.published.tf_ere.model:TableModel",
        TableSettings,
        Message(
            "A published model that fills tables of triggers and their relations. It takes some minutes.",
            "已发表的填表式模型，识别触发词及其关系。训练需要数分钟。",
        ),
        needs=((Layer.EVENTS,), (Layer.RELATIONS,)),
        gives=(Layer.EVENTS, Layer.RELATIONS),
    ),
    "hre": Entry(
        "modeling.published.hre.model:RecordModel",
        RecordSettings,
        Message(
            "A published model of records whose cells lie all over a document. It wants hundreds of documents.",
            "已发表的篇章级事件记录模型，论元可分散在全文。需要数百篇文档。",
        ),
        needs=((Layer.EVENTS,), (Layer.ARGUMENTS,)),
        gives=(Layer.MENTIONS, Layer.EVENTS, Layer.ARGUMENTS),
    ),
}


@dataclass(frozen=True)
class Setting:
    name: str
    description: Message
    default: str
    choices: tuple[str, ...]


def is_small(name: str, settings: Mapping[str, object]) -> bool:
    """Whether it is the size that is meant for large pools."""
    return name == DEFAULT_MODEL and settings.get("size") == "small"


def describe_settings(name: str, usual: Mapping[str, object] | None = None) -> list[Setting]:
    settings = _entry(name).settings
    fields = settings.model_json_schema()["properties"]
    return [
        Setting(key, Message(own["description"], own["zh"]), as_typed(default), tuple(own.get("enum", ())))
        for key, default in settings.model_validate(usual or {}).model_dump(mode="json").items()
        if (own := fields[key])
    ]


def as_typed(value: object) -> str:
    """As a person would enter it."""
    return ",".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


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
