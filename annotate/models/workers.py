from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from annotate.models.jobs import Job


class Worker(models.Model):
    """A process that takes jobs. Times of life are the database's, since the machines' clocks may differ."""

    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=20, choices=Job.Queue)
    gpu = models.CharField(max_length=200, blank=True, help_text="Its name and memory.")
    cores = models.PositiveIntegerField()
    is_standing_by = models.BooleanField(default=False, help_text="The site starts it when its first job comes.")
    seen_at = models.DateTimeField(db_default=Now())

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen_at__gt=Now() - settings.SILENCE_MEANS_DEATH)
