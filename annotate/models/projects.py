from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models

from eventx.relabelling import Relabelling
from eventx.schema import Schema
from modeling.selection import DEFAULT_STRATEGY, Strategy

MAX_NAME_LENGTH = 100


class User(AbstractUser):
    """A superuser is an admin of the site, and a manager of every project."""


class Retraining(models.TextChoices):
    ALL = "all", "quick as documents are finished, and joint now and then"
    QUICK = "quick"
    OFF = "off"


class Project(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    live_model = models.ForeignKey("ModelVersion", models.SET_NULL, null=True, related_name="+")
    is_held = models.BooleanField(default=False, help_text="A manager chose the live model, so none replaces it.")
    retraining = models.CharField(max_length=10, choices=Retraining, default=Retraining.ALL)
    strategy = models.CharField(
        max_length=20, choices=[(own.value, own.value) for own in Strategy], default=DEFAULT_STRATEGY.value
    )
    rare_label = models.TextField(blank=True, help_text="For the strategy of that name: `KIND:ID`.")

    def schema(self) -> Schema:
        return Schema.model_validate(self.schema_versions.latest("id").definition)

    def usual_settings(self, model: str | None = None) -> dict[str, object]:
        """Whatever is trained next has the live model's encoder, which may be for another language than the site's.

        A model with a dictionary keeps the project's own words from its last version.
        """
        encoder = self.live_model and self.live_model.settings.get("encoder")
        last = model and self.model_versions.filter(name=model).order_by("number").last()
        usual = {"encoder": encoder, "words": last and last.settings.get("words")}
        return {key: value for key, value in usual.items() if value}

    @cached_property
    def merges(self) -> Relabelling:
        """As they were when this request or job first needed them."""
        return Relabelling.of_merges(self.schema())


class SchemaVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="schema_versions")
    definition = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)


class Role(models.TextChoices):
    MANAGER = "manager"
    ANNOTATOR = "annotator"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
