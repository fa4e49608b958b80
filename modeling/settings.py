"""What can be set about each model. Free of torch, so that the site can show and check it."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_validator, model_validator

DEFAULT_ENCODER = "google-bert/bert-base-chinese"
MAX_WINDOW = 400

Share = Annotated[float, Field(ge=0, lt=1)]
Rate = Annotated[float, Field(gt=0, le=1)]


def described(en: str, zh: str) -> Any:
    return Field(description=en, json_schema_extra={"zh": zh})


AdapterRank = Annotated[
    int,
    Field(ge=1, le=256),
    described("Rank of the change to each of the encoder's matrices.", "编码器各矩阵改动量的秩。"),
]


def split_list(typed: object) -> object:
    return re.findall(r"[^\s,，、;；\[\]\ufeff]+", typed) if isinstance(typed, str) else typed


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True)

    encoder: Annotated[str, described("A Hugging Face name, or a folder.", "Hugging Face 上的名称，或一个文件夹。")] = (
        Field(default_factory=lambda: os.environ.get("EVENTX_ENCODER") or DEFAULT_ENCODER)
    )
    seed: Annotated[int, described("The same seed and data give the same model.", "种子和数据相同，模型就相同。")] = (
        Field(0, ge=0, lt=2**32)
    )

    @property
    def learns_from_unlabelled(self) -> bool:
        return False

    @field_validator("encoder")
    @classmethod
    def _found_from_anywhere(cls, name: str) -> str:
        return str(Path(name).resolve()) if Path(name).is_dir() else name


class EncoderSettings(Settings):
    """Of a model that reads an encoder's states."""

    precision: Annotated[
        Literal["auto", "fp32", "bf16", "int8"], described("The encoder's number format.", "编码器的数值格式。")
    ] = "auto"
    depths: Annotated[
        tuple[Rate, ...],
        described("Which layers are read, as shares of the encoder's depth.", "读取编码器的哪几层，按其深度的比例计。"),
    ] = Field((0.2, 0.5, 0.8), min_length=1)
    context_tokens: Annotated[
        int,
        described(
            "The encoder reads whole sentences together, up to this many tokens. Fewer is faster.",
            "编码器每次读入若干完整的句子，词元数以此为上限。越少越快。",
        ),
    ] = Field(MAX_WINDOW, ge=1, le=MAX_WINDOW)

    @field_validator("depths", mode="before")
    @classmethod
    def _as_typed(cls, depths: object) -> object:
        return split_list(depths)


class HeadSettings(EncoderSettings):
    """What `quick` and `joint` share. The defaults are those of `quick`."""

    hidden_width: Annotated[int, described("Width of the heads.", "输出层的宽度。")] = Field(
        192, ge=8, le=2048, multiple_of=8
    )
    epochs: Annotated[
        PositiveInt | None,
        described("Passes over the documents. Unless set, the model decides.", "训练轮数。不填则由模型决定。"),
    ] = None
    min_steps: Annotated[
        PositiveInt,
        described("A small corpus gets more passes, to reach this many steps.", "语料较少时增加轮数，以达到此步数。"),
    ] = 250
    learning_rate: Annotated[Rate, described("At its peak, for the span heads.", "片段输出层的峰值学习率。")] = 8e-4
    link_learning_rate: Annotated[Rate, described("At its peak, for the link heads.", "连线输出层的峰值学习率。")] = (
        3e-3
    )
    input_dropout: Annotated[Share, described("Of the encoder's states.", "编码器输出的丢弃率。")] = 0.4
    dropout: Annotated[Share, described("Within the heads.", "输出层内部的丢弃率。")] = 0.2
    span_threshold: Annotated[
        Share | None,
        described(
            "The least probability at which a span is suggested. Unless set, dev decides.",
            "建议一个片段所需的最低概率。不填则由开发集决定。",
        ),
    ] = None
    link_threshold: Annotated[
        Share | None,
        described("The same for a link, given its two spans.", "两端片段已定时，建议一条连线所需的最低概率。"),
    ] = None


JOINT_DEFAULTS: dict[str, Any] = {
    "depths": (0.25, 0.5, 0.75),
    "context_tokens": 128,
    "min_steps": 100,
    "learning_rate": 6e-4,
    "link_learning_rate": 2e-3,
    "input_dropout": 0.35,
}
SMALL_DEFAULTS: dict[str, Any] = {"depths": (0.1, 0.17, 0.25), "encoder_learning_rate": 1e-3, "input_dropout": 0.15}


class JointSettings(HeadSettings):
    size: Annotated[
        Literal["base", "small"],
        described("small is for large pools. It changes other defaults.", "small 适合大量文档，会改变其他默认值。"),
    ] = "base"
    adapter_rank: AdapterRank = 16
    encoder_learning_rate: Annotated[Rate, described("At its peak, for the encoder.", "编码器的峰值学习率。")] = 4e-4
    masking: Annotated[
        Share, described("The share of tokens that are hidden in training.", "训练时遮盖的词元比例。")
    ] = 0.07
    swapping: Annotated[
        Share, described("The share of mentions that others of their sort stand in for.", "训练时换成同类要素的比例。")
    ] = 0.25
    teacher: Annotated[
        str | None,
        described(
            "For small: a saved model to learn from. Unless set, one is trained.",
            "仅限 small：作为教师的模型。不填则先训练一个。",
        ),
    ] = None
    taught_characters: Annotated[
        NonNegativeInt,
        described("For small: how much unlabelled text to learn from.", "仅限 small：学习多少字的未标注文本。"),
    ] = 400_000

    @property
    def learns_from_unlabelled(self) -> bool:
        return self.size == "small"

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return JOINT_DEFAULTS | (SMALL_DEFAULTS if values.get("size") == "small" else {}) | values

    def of_teacher(self) -> "JointSettings":
        return JointSettings(**self.model_dump(exclude={"size", *SMALL_DEFAULTS}))
