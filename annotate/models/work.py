from copy import copy

from django.db import models
from django.utils import timezone

from annotate.models.documents import Batch, Document
from annotate.models.fields import LongJsonField
from annotate.models.projects import Project, User
from annotate.prepared import Prepared, Slot
from eventx import document as values
from eventx.changes import Annotation
from eventx.formats.record import Record
from eventx.items import ITEMS, ItemFields
from eventx.relabelling import Relabelling, up_to_date


class Work(models.Model):
    """An annotation of a document. `items` and `rejected` are its revisions, replayed."""

    class Kind(models.TextChoices):
        OWN = "own", "A person's, or an import's."
        VERDICT = "verdict", "The reviewers'. It starts as what the annotators agree on."
        TEST = "test", "A person's try at a document that was gold already."

    project = models.ForeignKey(Project, models.CASCADE, related_name="works", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OWN)
    document = models.ForeignKey(Document, models.CASCADE, related_name="works")
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="works", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    basis = models.TextField(blank=True, help_text="Of a verdict: what it was merged from.")
    is_set_aside = models.BooleanField(default=False, help_text="The document was reopened since.")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="works")
    revision = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    active_seconds = models.FloatField(default=0, help_text="Until it was finished, without the long pauses.")
    corrections = models.PositiveIntegerField(default=0, help_text="Items drawn, corrected or deleted by then.")
    offered = models.PositiveIntegerField(default=0, help_text="Suggestions that the person decided on.")
    accepted = models.PositiveIntegerField(default=0, help_text="Those of them that were taken as they were.")
    is_returned = models.BooleanField(default=False)
    layers = models.JSONField(default=list)
    rejected = models.JSONField(default=list)
    first_items = LongJsonField(null=True, help_text="As it was handed in, once a reviewer has had a say in `items`.")
    items = LongJsonField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "annotator"], name="one_work_per_person")]
        indexes = [
            models.Index(
                fields=["annotator", "project", "finished_at", "document"],
                name="own_works",
                condition=models.Q(annotator__isnull=False),
            ),
            models.Index(
                fields=["project", "kind", "finished_at", "annotator"],
                name="peoples_works",
                condition=models.Q(annotator__isnull=False),
            ),
        ]

    @property
    def key(self) -> str:
        """Changes whenever its items do."""
        return f"{self.id}:{self.revision}"

    @property
    def is_handed_in(self) -> bool:
        """As a person's finished annotation that still counts."""
        return bool(self.annotator_id and self.finished_at and self.kind == Work.Kind.OWN and not self.is_set_aside)

    def unaided(self) -> "Work":
        """A copy to read, as it was before any reviewer's help."""
        own = copy(self)
        own.items = self.items if self.first_items is None else self.first_items
        return own

    def current_items(self, merges: Relabelling) -> list[ItemFields]:
        return merges(self._as_imported() if self._is_untouched_import else self.items)

    def document_of(self, document: Document, merges: Relabelling) -> values.Document:
        return Record(
            document.name, document.text, up_to_date(self.items, merges), self.layers, document.details
        ).document()

    def annotation(self, merges: Relabelling) -> Annotation:
        return Annotation(ITEMS.validate_python(self.current_items(merges)), frozenset(self.rejected))

    def unwritten_revision(self, text_version: int) -> "Revision | None":
        """An import's own is stored only before the first edit. Until then it would just repeat `items`."""
        if self._is_untouched_import and self.batch:
            return Revision(
                work=self,
                number=1,
                created_at=self.batch.created_at,
                text_version=text_version,
                change={"put": self._as_imported()},
            )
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
    bulk = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="revisions", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    text_version = models.PositiveIntegerField(default=1, help_text="The one that its offsets count in.")
    change = LongJsonField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "number"], name="one_revision_per_number")]
        indexes = [models.Index(fields=["bulk", "id"], name="bulk_revisions", condition=models.Q(bulk__isnull=False))]


@Prepared
def work_of(document: Slot, annotator: Slot) -> models.QuerySet[Work]:
    return Work.objects.filter(document=document, annotator=annotator)


@Prepared
def work_on(document: Slot, id: Slot) -> models.QuerySet[Work]:
    return Work.objects.filter(document=document, id=id)
