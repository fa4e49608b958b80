from django.db import models

from annotate.models.fields import LongJsonField
from annotate.models.projects import Project, User
from eventx import document as values
from eventx.formats.record import Record
from eventx.relabelling import up_to_date
from eventx.splits import Split

SPLITS = [split.value for split in Split]


class Batch(models.Model):
    """What one attempt at an import wrote. It stays hidden until all of it is there."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    created_at = models.DateTimeField(auto_now_add=True)
    is_published = models.BooleanField(default=False)


class Claim(models.TextChoices):
    WORKING = "working", "The queue served it, or the person has saved."
    AHEAD = "ahead", "The editor has loaded it to follow the open one."
    ASSIGNED = "assigned", "An import gave the person a draft of it."
    LOOKING = "looking", "The person opened it from a list."


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=300)
    text_hash = models.CharField(max_length=64)
    split = models.CharField(max_length=20, choices=[(split, split) for split in SPLITS])
    gold = models.OneToOneField("Work", models.SET_NULL, null=True, related_name="gold_of")
    uncertainty = models.FloatField(default=-1, help_text="From 0 to 1, or -1 until a model has read it.")
    priority = models.FloatField(default=0, help_text="Above 0 if it is ranked, and below if it is a near-copy.")
    reason = models.JSONField(null=True, help_text="Why the queue ranked or served it.")
    copies_evaluation = models.BooleanField(null=True, help_text="Null until training has compared it with that set.")
    claimed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    claim = models.CharField(max_length=10, choices=Claim, blank=True)
    claim_ends_at = models.DateTimeField(null=True)
    touched_at = models.DateTimeField(null=True, help_text="When its claimant last opened or saved it.")
    text = models.TextField()
    details = LongJsonField(default=dict, help_text="The other `jsonl` keys, such as `meta`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "text_hash"], name="one_document_per_text"),
            models.UniqueConstraint(fields=["project", "name"], name="one_document_per_name"),
        ]
        indexes = [
            models.Index(fields=["project", "gold", "-uncertainty", "id"], name="least_confident"),
            models.Index(fields=["project", "gold", "-priority", "text_hash"], name="queue_order"),
            models.Index(fields=["project", "gold", "text_hash"], name="random_order"),
            models.Index(fields=["project", "gold", "id"], name="import_order"),
            models.Index(fields=["project", "claim_ends_at"], name="claims"),
            models.Index(fields=["claimed_by", "touched_at"], name="own_claims"),
            models.Index(fields=["project", "split", "gold", "batch"], name="document_counts"),
        ]

    def unlabelled(self) -> values.Document:
        return values.Document.model_validate({**self.details, "id": self.name, "text": self.text})

    def labelled(self) -> values.Document:
        assert self.gold, "only gold has labels"
        items = up_to_date(self.gold.items, self.project.merges)
        return Record(self.name, self.text, items, self.gold.layers, self.details).document()


UNCLAIMED = {"claimed_by": None, "claim": "", "claim_ends_at": None, "touched_at": None}
