from django.db import models

from annotate.models.projects import Project, User
from eventx import document as values


class Batch(models.Model):
    """What one attempt at an import wrote. It stays hidden until all of it is there."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    is_published = models.BooleanField(default=False)


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    EVALUATION = "evaluation"


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=300)
    text_hash = models.CharField(max_length=64)
    split = models.CharField(max_length=20, choices=Split)
    gold = models.OneToOneField("Work", models.SET_NULL, null=True, related_name="gold_of")
    uncertainty = models.FloatField(default=-1, help_text="From 0 to 1, or -1 until a model has read it.")
    claimed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    claimed_at = models.DateTimeField(null=True)
    text = models.TextField()
    details = models.JSONField(default=dict, help_text="The other `jsonl` keys, such as `meta`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "text_hash"], name="one_document_per_text"),
            models.UniqueConstraint(fields=["project", "name"], name="one_document_per_name"),
        ]
        indexes = [
            models.Index(fields=["project", "gold", "-uncertainty", "id"], name="queue_order"),
            models.Index(fields=["project", "split", "gold", "batch"], name="document_counts"),
        ]

    def unlabelled(self) -> values.Document:
        return values.Document.model_validate({**self.details, "id": self.name, "text": self.text})
