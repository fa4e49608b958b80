"""Erase the projects that have been deleted for long enough. It can stop anywhere, and be run again."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotate.jobs.stored_files import files_in_use
from annotate.models import Project
from annotate.models.projects import DELETED_KEPT_FOR

ROWS_PER_STEP = 100


def purge_deleted() -> None:
    for project in Project.objects.filter(deleted_at__lt=timezone.now() - DELETED_KEPT_FOR):
        for name in list(files_in_use([project.id])):
            default_storage.delete(name)
        for rows in (project.documents, project.terms):
            while ids := list(rows.values_list("id", flat=True)[:ROWS_PER_STEP]):
                with transaction.atomic():
                    rows.filter(id__in=ids).only("id", "project").delete()
        project.delete()
