"""What can be set about each model. Free of torch, so that the site can show and check it."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

DEFAULT_ENCODER = "google-bert/bert-base-chinese"

Share = Annotated[float, Field(ge=0, lt=1)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True)

    encoder: str = Field(
        default_factory=lambda: os.environ.get("EVENTX_ENCODER") or DEFAULT_ENCODER,
        description="A Hugging Face name, or a folder.",
    )
    seed: int = Field(0, ge=0, lt=2**32, description="The same seed and data give the same model.")

    @field_validator("encoder")
    @classmethod
    def _found_from_anywhere(cls, name: str) -> str:
        return str(Path(name).resolve()) if Path(name).is_dir() else name


class HeadSettings(Settings):
    """What `quick` and `joint` share. The defaults are those of `quick`."""

    precision: Literal["auto", "fp32", "bf16", "int8"] = Field("auto", description="The encoder's number format.")
    depths: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        (0.2, 0.5, 0.8), min_length=1, description="Which layers the heads read, as shares of the encoder's depth."
    )
    hidden_width: int = Field(192, ge=8, le=2048, multiple_of=8, description="Width of the heads.")
    epochs: int | None = Field(None, ge=1, description="Passes over the documents. Unless set, the model decides.")
    min_steps: int = Field(250, ge=1, description="A small corpus gets more passes, to reach this many steps.")
    learning_rate: float = Field(8e-4, gt=0, le=1, description="At its peak, for the span heads.")
    link_learning_rate: float = Field(3e-3, gt=0, le=1, description="The same for the link heads.")
    input_dropout: Share = Field(0.4, description="Of the encoder's states.")
    dropout: Share = Field(0.2, description="Within the heads.")
    span_threshold: Share | None = Field(
        None, description="The least probability at which a span is suggested. Unless set, dev decides."
    )
    link_threshold: Share | None = Field(None, description="The same for a link, given its two spans.")


JOINT_DEFAULTS: dict[str, Any] = {
    "depths": (0.25, 0.5, 0.75),
    "min_steps": 100,
    "learning_rate": 6e-4,
    "link_learning_rate": 2e-3,
    "input_dropout": 0.35,
}
SMALL_DEFAULTS: dict[str, Any] = {"depths": (0.1, 0.17, 0.25), "encoder_learning_rate": 1e-3, "input_dropout": 0.15}


class JointSettings(HeadSettings):
    size: Literal["base", "small"] = Field("base", description="small is for large pools. It changes other defaults.")
    adapter_rank: int = Field(16, ge=1, le=256, description="Rank of the change to each of the encoder's matrices.")
    encoder_learning_rate: float = Field(4e-4, gt=0, le=1, description="At its peak, for those changes.")
    masking: Share = Field(0.07, description="The share of tokens that are hidden in training.")
    swapping: Share = Field(0.25, description="The share of mentions that others of their sort stand in for.")
    teacher: str | None = Field(None, description="For small: a saved model to learn from. Unless set, one is trained.")
    taught_characters: int = Field(400_000, ge=0, description="For small: how much unlabelled text to learn from.")

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return JOINT_DEFAULTS | (SMALL_DEFAULTS if values.get("size") == "small" else {}) | values

    def of_teacher(self) -> "JointSettings":
        return JointSettings(**self.model_dump(exclude={"size", *SMALL_DEFAULTS}))
