"""What a reader or a writer is given besides its file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, field_validator

from eventx.formats.report import Report
from eventx.items import Kind
from eventx.schema import Schema


class ReadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    text_column: str = Field("", description="Of a table, or the key in JSON. Blank lets the reader choose.")
    by_line: bool = Field(False, description="Each line of plain text is a document.")
    labels: dict[str, str] = Field(
        default_factory=dict,
        description="What a file's label is to be, both as `KIND:NAME`; blank leaves it out. "
        "A mention that becomes an event is a trigger, and its links become arguments.",
    )
    prefers_predictions: bool = Field(False, description="Where a file has both, take those and not people's labels.")
    skip_bad: bool = Field(False, description="Skip the records that have faults, rather than refuse everything.")


@dataclass
class Reading:
    """It also gathers what was found, for a preview."""

    options: ReadOptions = field(default_factory=ReadOptions)
    schema: Schema = field(default_factory=Schema)  # labels are matched to its own
    refuses_new_labels: bool = False
    report: Report = field(default_factory=Report)

    formats: Counter[str] = field(default_factory=Counter)
    columns: list[str] = field(default_factory=list)
    text_column: str = ""
    label_counts: Counter[tuple[Kind, str]] = field(default_factory=Counter)
    label_targets: dict[tuple[Kind, str], tuple[Kind, str] | None] = field(default_factory=dict)
    declared: list[Schema] = field(default_factory=list)  # the schemas among the files

    def __post_init__(self) -> None:
        self.report.skips_bad = self.options.skip_bad


class WriteOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    shares: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat] | None = Field(
        None, description="Split into train, dev and test, in these proportions."
    )
    seed: int = Field(0, description="The same seed and texts give the same split.")
    scheme: Literal["bio", "bmes", "bioes"] = Field("bio", description="For bio.")
    by_token: bool = Field(False, description="For bio: a row holds a word where the script has spaces.")
    separator: Literal["tab", "space"] = Field("tab", description="For bio and cent.")
    several_columns: bool = Field(False, description="For bio: triggers and mentions have a column each.")

    @field_validator("shares")
    @classmethod
    def _not_all_zero(cls, shares: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if shares and not any(shares):
            raise ValueError("one share must be above 0")
        return shares

    @property
    def gap(self) -> str:
        return "\t" if self.separator == "tab" else " "


@dataclass(frozen=True)
class Writing:
    options: WriteOptions
    schema: Schema  # in the names that the records use
    report: Report
