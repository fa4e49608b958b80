from django.db import models
from django.db.models.functions import Now

from annotate.models.projects import Project, User


class Upload(models.Model):
    """Files that wait to be imported."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    files = models.JSONField(help_text="Each one's name, and its place in the storage.")
    created_at = models.DateTimeField(auto_now_add=True)


class Job(models.Model):
    class Kind(models.TextChoices):
        PREVIEW = "preview"
        IMPORT = "import"
        EXPORT = "export"
        TRAIN = "train"
        RETRAIN = "retrain"
        SCORE = "score"
        SUGGEST = "suggest"
        PREANNOTATE = "preannotate"
        PREDICT = "predict"
        CHECK = "check"
        INDEX = "index"
        BULK = "bulk"
        RELEASE = "release"
        PACK = "pack"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        FILES = "files"
        QUICK = "quick"
        TRAINING = "training"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    queue = models.CharField(max_length=20, choices=Queue)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    parameters = models.JSONField(default=dict)
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="jobs")
    gold_until = models.DateTimeField(null=True, help_text="A second attempt must learn from what the first did.")
    is_background = models.BooleanField(default=False, help_text="It steps aside for other jobs, and then goes on.")
    first_part = models.ForeignKey("self", models.CASCADE, null=True, related_name="later_parts")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, help_text="Of its first attempt.")
    finished_at = models.DateTimeField(null=True)

    attempts = models.PositiveIntegerField(default=0, help_text="Also the token that each write must show.")
    deaths = models.PositiveIntegerField(default=0, help_text="How often its worker died, or lost the database.")
    worker = models.CharField(max_length=300, blank=True)
    heartbeat_at = models.DateTimeField(db_default=Now(), help_text="While it is queued: when it was last sent.")

    stage = models.JSONField(null=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)

    seconds_left = models.PositiveIntegerField(null=True, help_text="In this stage.")
    log = models.JSONField(default=list)
    curve = models.JSONField(default=list)

    result = models.JSONField(null=True)
    summary = models.JSONField(null=True)
    report = models.JSONField(default=list)
    report_lines = models.PositiveIntegerField(default=0)
    output = models.CharField(max_length=300, blank=True, help_text="The file that it made, in the storage.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "queue"],
                condition=models.Q(state="running") & ~models.Q(kind="preannotate"),
                name="one_run_at_a_time",
            )
        ]
        indexes = [models.Index(fields=["project", "kind", "-id"], name="latest_jobs")]

    @property
    def can_be_undone(self) -> bool:
        return self.kind == Job.Kind.BULK and self.finished_at is not None and self.revisions.exists()

    @property
    def prediction(self) -> object:
        return self.result if self.kind == Job.Kind.PREDICT else None

    @property
    def preview(self) -> object:
        return self.result if self.kind == Job.Kind.PREVIEW else None

    @property
    def import_options(self) -> object:
        return self.parameters["options"] if self.kind in (Job.Kind.PREVIEW, Job.Kind.IMPORT) else None
