from django.db import models

from annotate.models.documents import Document
from annotate.models.projects import Project, User


class AuditEntry(models.Model):
    """Never changed once written. Each edit of labels is in its document's revisions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audit")
    user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Null for a command.", db_index=False
    )
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="audit")
    is_routine = models.BooleanField(default=False, help_text="Finishing and reviewing, which would hide the rest.")
    at = models.DateTimeField(auto_now_add=True)
    what = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["project", "is_routine", "id"], name="audit_order")]
