"""Which documents an export takes."""

from datetime import date

from django.db.models import QuerySet
from pydantic import BaseModel, ConfigDict, Field

from annotate import selectors
from annotate.models import Document, Project
from annotate.search import finished_by
from annotate.text_search import has_text
from eventx.splits import Split


class ExportFilter(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    with_unlabelled: bool = Field(False, description="Also the documents that are not gold, as bare texts.")
    split: Split | None = None
    search: str = Field("", max_length=200, description="Words in the name or the text.")
    label: str = Field("", description="Only documents that use it: its name, or `KIND:NAME`.")
    annotator: str = Field("", description="Who finished them.")
    since: date | None = Field(None, description="The first day on which they were finished, in UTC.")

    def documents(self, project: Project) -> QuerySet[Document]:
        """The label is left to the caller, since it takes reading the items."""
        found = selectors.documents(project) if self.with_unlabelled else selectors.gold(project)
        wanted = {
            "split": self.split,
            "gold__finished_at__date__gte": self.since,
        }
        if self.annotator:
            found = found.filter(finished_by(project, self.annotator))
        return found.filter(has_text(self.search), **{key: value for key, value in wanted.items() if value})
