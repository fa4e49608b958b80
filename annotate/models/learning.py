from django.db import models

from annotate.models.documents import Document
from annotate.models.fields import LongJsonField
from annotate.models.jobs import Job
from annotate.models.projects import Project, User
from annotate.models.work import Work
from eventx.document import Layer, has_spans
from eventx.messages import Message
from eventx.scoring import Score, mean_f1

ENOUGH_TO_SCORE_ON = 20
IMPORTED = "imported"
HAS_WEIGHTS = ~models.Q(folder="") & models.Q(is_damaged=False)


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=50, help_text="Its name in the model registry.")
    settings = models.JSONField(default=dict)
    layers = models.JSONField(default=list)
    schema_key = models.CharField(max_length=64, blank=True, help_text="The structure of the schema that it learned.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="model_version")
    fresh_start = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="+", help_text="The version that it grew from, step by step."
    )
    origin = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="The other project's version that it copies."
    )
    release = models.ForeignKey("Release", models.SET_NULL, null=True, related_name="+")
    folder = models.CharField(max_length=200, blank=True, help_text="Its place in the storage, until it is pruned.")
    size = models.PositiveBigIntegerField(default=0, help_text="In bytes.")
    is_damaged = models.BooleanField(default=False, help_text="Its files could not be loaded, so it is not used.")
    trained_on = models.PositiveIntegerField()
    evaluated_on = models.PositiveIntegerField(default=0)
    evaluation_key = models.CharField(max_length=64, blank=True, help_text="The same for the same evaluation gold.")
    scores = models.JSONField(default=dict, help_text="On the evaluation set.")
    dev_edits = models.JSONField(default=dict, help_text="By `Work.key`, so that a comparison need not predict again.")
    verdict = models.JSONField(null=True, help_text="Why it went live, or did not.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]

    @property
    def has_too_few_scored(self) -> bool:
        return self.evaluated_on < ENOUGH_TO_SCORE_ON

    @property
    def has_weights(self) -> bool:
        return bool(self.folder) and not self.is_damaged

    @property
    def damage(self) -> Message:
        return Message(f"The files of model {self.number} are damaged.", f"模型 {self.number} 的文件已损坏。")

    @property
    def finds_spans(self) -> bool:
        return has_spans(self.layers)

    @property
    def mean_f1(self) -> float | None:
        scores = {measure: Score(**own) for measure, own in self.scores.items()}
        return mean_f1(scores) if any(own.gold for own in scores.values()) else None

    def learned_copies(self) -> models.QuerySet["Learned"]:
        """Of documents that joined the evaluation set after it was trained."""
        return self.learned().filter(work__document__copies_evaluation=True)

    def learned(self) -> models.QuerySet["Learned"]:
        start = self.fresh_start_id or self.id
        of_its_line = models.Q(model=start) | models.Q(model__fresh_start=start)
        return Learned.objects.filter(of_its_line, model__number__lte=self.number)


class Learned(models.Model):
    """Gold that a version learned from. One that grew from another lists only what it took in itself."""

    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    work = models.ForeignKey(Work, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()


class Scorecard(models.Model):
    """The long parts of an `Assessment`. The errors go when the weights do."""

    model = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="scorecard")
    breakdowns = models.JSONField()
    errors = LongJsonField()


class Serving(models.Model):
    """A layer that another model serves than the live one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="servings")
    layer = models.CharField(max_length=20, choices=[(layer.value, layer.value) for layer in Layer])
    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "layer"], name="one_model_per_layer")]


class Suggestion(models.Model):
    """What a model last made of a document. Only a person turns it into an annotation."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="suggestion")
    lineup = models.CharField(
        max_length=100, help_text="The number of the version that served each layer, or `imported`."
    )
    made_at = models.DateTimeField(auto_now=True)
    items = LongJsonField()
    runners_up = LongJsonField(default=dict)
    appraisal = models.JSONField(null=True, help_text="What the queue ranks it by.")


class Mistake(models.Model):
    """A gold item that a model disbelieves. Only a person acts on it."""

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    document = models.ForeignKey(Document, models.CASCADE, related_name="mistakes")
    key = models.TextField(help_text="What the item says, so that a dismissal outlives the check.")
    doubt = models.JSONField()
    weight = models.FloatField()
    quotes = models.JSONField()
    quotes_instead = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    settled_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
