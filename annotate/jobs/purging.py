"""Erase the projects that have been deleted for long enough. It can stop anywhere, and be run again."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotate.jobs.stored_files import delete_folder
from annotate.models import Project, ReleaseFile, Upload
from annotate.models.projects import DELETED_KEPT_FOR
from annotate.services.files import discard_upload

ROWS_PER_STEP = 100


def purge_deleted() -> None:
    for project in Project.objects.filter(deleted_at__lt=timezone.now() - DELETED_KEPT_FOR):
        for upload in Upload.objects.filter(project=project):
            discard_upload(upload=upload)
        for folder in project.model_versions.exclude(folder="").values_list("folder", flat=True):
            delete_folder(folder)
        for name in (
            *project.jobs.exclude(output="").values_list("output", flat=True),
            *project.releases.values_list("file", flat=True),
            *ReleaseFile.objects.filter(release__project=project).values_list("file", flat=True),
        ):
            default_storage.delete(name)
        for rows in (project.documents, project.terms):
            while ids := list(rows.values_list("id", flat=True)[:ROWS_PER_STEP]):
                with transaction.atomic():
                    rows.filter(id__in=ids).only("id", "project").delete()
        project.delete()
