from datetime import timedelta
from functools import cached_property, lru_cache

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Cast

from annotate.prepared import Prepared, Slot
from eventx.relabelling import Relabelling
from eventx.schema import Schema
from modeling.selection import DEFAULT_STRATEGY, Strategy

MAX_NAME_LENGTH = 100
DELETED_KEPT_FOR = timedelta(days=30)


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
    reviews = models.BooleanField(default=False, help_text="Nothing becomes gold until a reviewer approves it.")
    is_by_assignment = models.BooleanField(default=False, help_text="There is no shared queue.")
    overlap_percent = models.PositiveSmallIntegerField(default=0, help_text="Of documents, for several people each.")
    overlap_people = models.PositiveSmallIntegerField(default=2)
    claim_hours = models.PositiveSmallIntegerField(default=24, help_text="After the last save.")
    deleted_at = models.DateTimeField(null=True)

    def people_for(self, text_hash: str) -> int:
        """By other digits than those that order the queue and choose the split."""
        return self.overlap_people if int(text_hash[24:36], 16) % 100 < self.overlap_percent else 1

    def schema(self) -> Schema:
        """Requests share it, so change only a copy."""
        return _parse_schema(_latest_schema(self)[0])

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


_parse_schema = lru_cache(64)(Schema.model_validate_json)


@Prepared
def _latest_schema(project: Slot) -> "models.QuerySet[SchemaVersion, str]":
    versions = SchemaVersion.objects.filter(project=project).order_by("-id")
    return versions.values_list(Cast("definition", models.TextField()), flat=True)[:1]


class Role(models.TextChoices):
    MANAGER = "manager"
    REVIEWER = "reviewer"
    ANNOTATOR = "annotator"


REVIEWING_ROLES = (Role.MANAGER, Role.REVIEWER)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    tests_left = models.PositiveSmallIntegerField(default=0, help_text="Gold documents still to slip into their queue.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
