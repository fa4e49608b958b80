from django.db import models
from django.utils import timezone

from annotate.models.fields import LongJsonField
from annotate.models.projects import Project, User
from annotate.prepared import Prepared, Slot
from eventx import document as values
from eventx.splits import Split
from eventx.text_fixes import TextFix

SPLITS = [split.value for split in Split]


class Batch(models.Model):
    """What one attempt at an import wrote. It stays hidden until all of it is there."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    created_at = models.DateTimeField(auto_now_add=True)
    is_published = models.BooleanField(default=False)


class Stage(models.TextChoices):
    UNFINISHED = "unfinished", "It needs annotating."
    REVIEW = "review", "It waits for a reviewer."
    GOLD = "gold"
    ARCHIVED = "archived", "It is left out of everything until it is restored."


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
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.UNFINISHED)
    was_gold = models.BooleanField(default=False, help_text="So a model may have learned it.")
    wanted = models.PositiveSmallIntegerField(null=True, help_text="How many annotate it. Fixed when one finishes.")
    is_part_done = models.BooleanField(default=False, help_text="Someone has finished it, and it needs another.")
    is_disputed = models.BooleanField(default=False, help_text="Those who have finished it disagree.")
    free_at = models.DateTimeField(null=True, help_text="Until then, claims fill all of its places.")
    is_indexed = models.BooleanField(default=False)
    text_version = models.PositiveIntegerField(default=1)
    characters = models.TextField(blank=True, help_text="A bitmap of those in its name and text, once it is indexed.")
    text = models.TextField()
    details = LongJsonField(default=dict, help_text="The other `jsonl` keys, such as `meta`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "text_hash"], name="one_document_per_text"),
            models.UniqueConstraint(fields=["project", "name"], name="one_document_per_name"),
        ]
        indexes = [
            models.Index(fields=["project", "stage", "-uncertainty", "id"], name="least_confident"),
            models.Index(fields=["project", "stage", "-priority", "text_hash"], name="queue_order"),
            models.Index(fields=["project", "stage", "text_hash"], name="random_order"),
            models.Index(fields=["project", "stage", "id", "batch", "characters"], name="import_order"),
            models.Index(fields=["project", "stage", "gold", "batch"], name="gold_order"),
            models.Index(fields=["project", "stage", "split", "copies_evaluation", "batch"], name="document_counts"),
            models.Index(fields=["project", "id", "stage", "batch", "characters"], name="search_order"),
            models.Index(
                fields=["project", "stage", "is_part_done", "id"],
                name="part_done",
                condition=models.Q(is_part_done=True),
            ),
            models.Index(fields=["project", "id", "batch"], name="not_indexed", condition=models.Q(is_indexed=False)),
        ]

    def all_claims(self) -> list["Claim"]:
        """The longest first."""
        return _claims_on(self)

    def claim_of(self, user: User) -> "Claim | None":
        return next((claim for claim in self.all_claims() if claim.user_id == user.id), None)

    def unlabelled(self) -> values.Document:
        return values.Document.model_validate({**self.details, "id": self.name, "text": self.text})

    def fixes_since(self, version: int) -> list[TextFix]:
        if version >= self.text_version:
            return []
        later = self.text_versions.filter(number__gt=version).order_by("number")
        return [TextFix(*own) for own in later.values_list("start", "old", "new")]

    def labelled(self) -> values.Document:
        assert self.gold, "only gold has labels"
        return self.gold.document_of(self, self.project.merges)


class Hold(models.TextChoices):
    WORKING = "working", "The queue served it, or the person has saved."
    AHEAD = "ahead", "The editor has loaded it to follow the open one."
    ASSIGNED = "assigned", "A manager, a reviewer or an import gave it to the person."
    LOOKING = "looking", "The person opened it from a list."
    REVIEWING = "reviewing"


def is_live(now: Slot | None = None) -> models.Q:
    """Of a claim."""
    return models.Q(ends_at__gt=now or timezone.now())


class Claim(models.Model):
    """A person's place on a document. Once lapsed it holds up nobody, but still lets their unsent edits in."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="claims", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="claims", db_index=False)
    hold = models.CharField(max_length=10, choices=Hold)
    is_test = models.BooleanField(default=False, help_text="The document is gold, and scores the person.")
    ends_at = models.DateTimeField()
    touched_at = models.DateTimeField(null=True, help_text="When they last opened or saved it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_claim_per_person")]
        indexes = [
            models.Index(fields=["user", "project", "touched_at", "document"], name="own_claims"),
            models.Index(fields=["project", "hold", "user", "ends_at"], name="claims_by_hold"),
        ]

    @property
    def is_live(self) -> bool:
        return self.ends_at > timezone.now()


@Prepared
def _claims_on(document: Slot) -> models.QuerySet[Claim]:
    return Claim.objects.filter(document=document).order_by("-ends_at")


class TextVersion(models.Model):
    """The fix that made it. Undoing the later ones gives any earlier text."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="text_versions")
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    old = models.TextField()
    new = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
