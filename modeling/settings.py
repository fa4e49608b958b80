"""What can be set about each model. Free of torch, so that the site can show and check it."""

import os
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_ENCODER = "google-bert/bert-base-chinese"

Share = Annotated[float, Field(ge=0, lt=1)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    encoder: str = Field(
        default_factory=lambda: os.environ.get("EVENTX_ENCODER") or DEFAULT_ENCODER,
        description="A Hugging Face name, or a folder.",
    )
    seed: int = Field(0, ge=0, lt=2**32, description="The same seed and data give the same model.")


class QuickSettings(Settings):
    precision: Literal["auto", "fp32", "bf16", "int8"] = Field("auto", description="The encoder's number format.")
    depths: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        (0.2, 0.5, 0.8), min_length=1, description="Which layers the heads read, as shares of the encoder's depth."
    )
    hidden_width: int = Field(192, ge=8, le=2048, multiple_of=8, description="Width of the heads.")
    epochs: int = Field(6, ge=1, description="Passes over the documents.")
    min_steps: int = Field(250, ge=1, description="A small corpus gets more passes, to reach this many documents.")
    learning_rate: float = Field(8e-4, gt=0, le=1, description="At its peak, for the span heads.")
    link_learning_rate: float = Field(3e-3, gt=0, le=1, description="The same for the link heads.")
    input_dropout: Share = Field(0.4, description="Of the encoder's states.")
    dropout: Share = Field(0.2, description="Within the heads.")
    span_threshold: Share = Field(0.3, description="The least probability at which a span is suggested.")
    link_threshold: Share = Field(0.3, description="The same for a link, given its two spans.")
