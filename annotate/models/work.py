from django.db import models
from django.utils import timezone

from annotate.models.documents import Batch, Document
from annotate.models.fields import LongJsonField
from annotate.models.projects import User
from eventx.changes import Annotation
from eventx.items import ITEMS, ItemFields
from eventx.relabelling import Relabelling


class Work(models.Model):
    """One person's annotation of a document, or an import's. `items` and `rejected` are its revisions, replayed."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="works")
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="works")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="works")
    revision = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    active_seconds = models.FloatField(default=0, help_text="Until it was finished, without the long pauses.")
    corrections = models.PositiveIntegerField(default=0, help_text="Items drawn, corrected or deleted by then.")
    layers = models.JSONField(default=list)
    rejected = models.JSONField(default=list)
    items = LongJsonField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "annotator"], name="one_work_per_person")]

    @property
    def key(self) -> str:
        """Changes whenever its items do."""
        return f"{self.id}:{self.revision}"

    def current_items(self, merges: Relabelling) -> list[ItemFields]:
        return merges(self._as_imported() if self._is_untouched_import else self.items)

    def annotation(self, merges: Relabelling) -> Annotation:
        return Annotation(ITEMS.validate_python(self.current_items(merges)), frozenset(self.rejected))

    def unwritten_revision(self) -> "Revision | None":
        """An import's own is stored only before the first edit. Until then it would just repeat `items`."""
        if self.batch and self._is_untouched_import:
            return Revision(work=self, number=1, created_at=self.batch.created_at, change={"put": self._as_imported()})
        return None

    @property
    def _is_untouched_import(self) -> bool:
        return bool(self.batch_id) and self.revision == 1

    def _as_imported(self) -> list[ItemFields]:
        items: list[ItemFields] = self.items
        return [item | {"origin": "imported"} for item in items]


class Revision(models.Model):
    """Never changed once written."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    request_id = models.CharField(max_length=64, blank=True, help_text="Makes a save that is sent twice count once.")
    created_at = models.DateTimeField(default=timezone.now)
    change = LongJsonField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "number"], name="one_revision_per_number")]
