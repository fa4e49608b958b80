"""Record a trained model as a version of its project, with the gold that it learned from."""

from collections.abc import Mapping, Sequence

from django.db.models import Max

from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.stored_models import store_model
from annotate.models import Document, Learned, ModelVersion, Project, Release
from modeling.interface import Model
from modeling.settings import Settings


def version_made_by(attempt: Attempt) -> ModelVersion | None:
    """By an earlier attempt at this job, whose training need not be done again."""
    return ModelVersion.objects.filter(job=attempt.job).first()


def revisions_of(gold: Sequence[Document]) -> dict[int, int]:
    """By work."""
    return {document.gold.id: document.gold.revision for document in gold if document.gold}


def record_version(
    attempt: Attempt,
    model: Model,
    learned: Mapping[int, int],
    *,
    name: str,
    settings: Settings,
    schema_key: str,
    grown_from: ModelVersion | None = None,
    release: Release | None = None,
) -> ModelVersion:
    project, (folder, size) = attempt.project, store_model(model)
    with attempt.writing():
        Project.objects.select_for_update(no_key=True).get(id=project.id)
        version = project.model_versions.create(
            number=project.model_versions.aggregate(last=Max("number", default=0))["last"] + 1,
            name=name,
            settings=settings.model_dump(mode="json"),
            layers=model.layers,
            schema_key=schema_key,
            job=attempt.job,
            fresh_start=grown_from and (grown_from.fresh_start or grown_from),
            release=release,
            folder=folder,
            size=size,
            trained_on=0,
        )
        Learned.objects.bulk_create(Learned(model=version, work_id=id, revision=own) for id, own in learned.items())
        version.trained_on = version.learned().values("work__document").distinct().count()
        version.save(update_fields=["trained_on"])
    return version
