"""What a manager can say about an import."""

from typing import Literal

from pydantic import Field

from eventx.formats.contexts import ReadOptions
from eventx.splits import Split


class ImportOptions(ReadOptions):
    split: Split | None = Field(None, description="Left out, a hash of each text decides.")
    add_labels: bool = Field(False, description="Add the labels that the schema lacks, rather than refuse them.")
    labels_as: Literal["gold", "draft", "suggestions"] = Field(
        "gold", description="A file's predictions are always suggestions."
    )
    annotator: str = Field("", description="The member whose drafts they become.")
