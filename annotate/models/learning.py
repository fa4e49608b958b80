from django.db import models

from annotate.models.documents import Document
from annotate.models.projects import Project


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=50, help_text="Its name in the model registry.")
    folder = models.CharField(max_length=200, blank=True, help_text="Its place in the storage, until it is pruned.")
    trained_on = models.PositiveIntegerField()
    evaluated_on = models.PositiveIntegerField()
    scores = models.JSONField(help_text="On the evaluation set.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]


class Suggestion(models.Model):
    """What a model last made of a document. Only a person turns it into an annotation."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="suggestion")
    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="suggestions")
    items = models.JSONField()
    runners_up = models.JSONField(default=dict)
