"""Trained models in the site's storage."""

from uuid import uuid4

from django.core.files.storage import default_storage

from annotate.jobs.stored_files import delete_folder, fetch, scratch_folder, store
from annotate.models import ModelVersion, Project
from modeling import load_model
from modeling.interface import Model

MODELS_KEPT = 20


def store_model(model: Model) -> str:
    stored_folder = f"models/{uuid4().hex}"
    with scratch_folder() as folder:
        model.save(folder)
        for file in folder.iterdir():
            store(file, f"{stored_folder}/{file.name}")
    return stored_folder


def fetch_model(version: ModelVersion) -> Model:
    with scratch_folder() as folder:
        for name in default_storage.listdir(version.folder)[1]:
            fetch(f"{version.folder}/{name}", folder / name)
        return load_model(folder)


def prune_models(project: Project) -> None:
    """The live model stays, however old it is."""
    live = Project.objects.values_list("live_model", flat=True).get(id=project.id)
    for old in project.model_versions.exclude(folder="").order_by("-number")[MODELS_KEPT:]:
        if old.id != live:
            delete_folder(old.folder)
            project.model_versions.filter(id=old.id).update(folder="")
