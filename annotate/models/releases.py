from django.db import models

from annotate.models.projects import MAX_NAME_LENGTH, Project, User


class Release(models.Model):
    """Never changed once written."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    definition = models.JSONField(help_text="The schema.")
    file = models.CharField(max_length=200, help_text="Its documents, in the storage.")
    sizes = models.JSONField(help_text="Documents by split.")
    card = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]


class ReleaseFile(models.Model):
    """The first export in a format is kept, so that not even a later version of a writer can change a byte."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="files")
    format = models.CharField(max_length=20)
    options = models.TextField()
    file = models.CharField(max_length=200)
    sha256 = models.CharField(max_length=64)
    report = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "format", "options"], name="one_file_per_format")]
