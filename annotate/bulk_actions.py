"""What a manager can do to many documents at once."""

from typing import Annotated, Literal

from django.db.models import QuerySet
from pydantic import BaseModel, ConfigDict, Field

from annotate import selectors
from annotate.models import Document, Project, Stage
from annotate.search import Search

Action = Literal["assign", "unassign", "reopen", "archive", "restore", "relabel"]
STAGES_FOR: dict[Action, list[Stage]] = {
    "assign": [Stage.UNFINISHED],
    "unassign": [Stage.UNFINISHED],
    "reopen": [Stage.GOLD],
    "archive": [Stage.UNFINISHED, Stage.REVIEW, Stage.GOLD],
    "restore": [Stage.ARCHIVED],
    "relabel": [Stage.GOLD],
}


class BulkAction(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    action: Action
    search: Search = Search()
    ids: list[Annotated[int, Field(ge=1, lt=2**63)]] = Field(
        [], max_length=1000, description="Only these of the documents that are found."
    )
    most: int | None = Field(None, ge=1, le=10**9, description="Stop once so many are changed.")
    people: list[str] = Field(
        [], max_length=100, description="To share them among. Reopened for none, they go to review."
    )
    to_each: bool = Field(False, description="Assign every document to all of the people.")
    days: int | None = Field(None, ge=1, le=3650, description="After which an assignment lapses.")
    new_label: str = Field("", max_length=400, description="The id that the search's label is to become.")

    def documents(self, project: Project) -> QuerySet[Document]:
        found = self.search.documents(project, or_unindexed=self.action == "relabel")
        found = found.filter(stage__in=STAGES_FOR[self.action])
        if self.action == "assign" and not self.to_each:  # or a second batch would repeat the first
            found = found.exclude(selectors.is_claimed())
        return found.filter(id__in=self.ids) if self.ids else found
