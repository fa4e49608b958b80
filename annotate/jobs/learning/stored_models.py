"""Trained models in the site's storage."""

import shutil
import zipfile
from collections.abc import Callable
from functools import lru_cache
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from pydantic_core import from_json, to_json

from annotate.jobs.learning.damage import SetAsideError, set_aside
from annotate.jobs.queueing import ACTIVE
from annotate.jobs.stored_files import (
    MissingFileError,
    delete_model,
    fetch,
    open_stored,
    scratch_folder,
    store,
    store_stream,
)
from annotate.models import ModelVersion, Project, Scorecard
from annotate.services.training import require_weights
from eventx.items import LAYER_OF
from modeling import load_model
from modeling.conforming import Conforming
from modeling.interface import Model, Suggester
from modeling.manifest import MANIFEST_FILE, MODEL_FILES, WEIGHTS_FILE, DamagedModelError

MODELS_KEPT_LOADED = 3
NEWEST_KEPT = 2  # to retrain from, and to roll back to


def store_model(model: Model) -> tuple[str, int]:
    """Its folder, and its size in bytes."""
    stored_folder = _new_folder()
    with scratch_folder() as folder:
        model.save(folder)
        for file in folder.iterdir():
            store(file, f"{stored_folder}/{file.name}")
        return stored_folder, sum(file.stat().st_size for file in folder.iterdir())


def fetch_model(version: ModelVersion) -> Model:
    """A copy of its own, to train further."""
    return _sound(version, _load)


def loaded_model(version: ModelVersion) -> Suggester:
    """To predict with. A worker keeps it for the next job, since an encoder takes seconds to load."""
    return Conforming(_sound(version, _load_once), version.project.schema())


def copy_files(version: ModelVersion) -> str:
    folder = _new_folder()
    for name in MODEL_FILES:
        with open_stored(f"{version.folder}/{name}") as file:
            store_stream(file, f"{folder}/{name}")
    return folder


def zip_files(version: ModelVersion) -> IO[bytes]:
    """Away from the site, it is to give each label the name that the project's exports give it."""
    schema, packed = version.project.schema(), TemporaryFile()  # noqa: SIM115 (the response closes it)
    labels = [(kind, label) for kind in LAYER_OF for label in schema.labels(kind)]
    renamed = [(kind, id, own.file_name) for kind, own in labels for id in (own.id, *own.merged)]
    with zipfile.ZipFile(packed, "w") as archive:
        with open_stored(f"{version.folder}/{MANIFEST_FILE}") as file:
            is_needed = any(id != name for _, id, name in renamed)
            archive.writestr(
                MANIFEST_FILE, to_json(from_json(file.read()) | {"renamed": renamed * is_needed}, indent=1)
            )
        with open_stored(f"{version.folder}/{WEIGHTS_FILE}") as file, archive.open(WEIGHTS_FILE, "w") as member:
            shutil.copyfileobj(file, member)
    packed.seek(0)
    return packed


def prune_models(project: Project) -> None:
    """The oldest automatic retrainings go first. What serves or is in use stays, as do each model's newest."""
    with transaction.atomic():
        project = Project.objects.select_for_update(no_key=True).get(id=project.id)
        stored = list(project.model_versions.exclude(folder="").select_related("job").order_by("number"))
        excess = sum(version.size for version in stored) - settings.MODEL_BYTES_PER_PROJECT
        needed = {project.live_model_id, *project.servings.values_list("model", flat=True)}
        for name in {version.name for version in stored}:
            needed.update(
                [version.id for version in stored if version.name == name and not version.is_damaged][-NEWEST_KEPT:]
            )
        asked_for = {
            own.get("version") for own in project.jobs.filter(state__in=ACTIVE).values_list("parameters", flat=True)
        }
        pruned = []
        for version in sorted(stored, key=lambda own: not own.job or own.job.kind != own.job.Kind.RETRAIN):
            is_being_scored = version.job and version.job.state in ACTIVE
            if excess > 0 and not (version.id in needed or version.number in asked_for or is_being_scored):
                pruned.append(version)
                excess -= version.size
        ModelVersion.objects.filter(id__in=[version.id for version in pruned]).update(folder="", dev_edits={})
        Scorecard.objects.filter(model__in=pruned).update(errors=[])
    for version in pruned:
        delete_model(version.folder)


def _new_folder() -> str:
    return f"models/{uuid4().hex}"


def _sound(version: ModelVersion, load: Callable[[str], Model]) -> Model:
    require_weights(version)
    try:
        return load(version.folder)
    except DamagedModelError as error:
        raise SetAsideError(set_aside(version)) from error


def _load(stored_folder: str) -> Model:
    with scratch_folder() as folder:
        missing = []
        for name in MODEL_FILES:
            try:
                fetch(f"{stored_folder}/{name}", folder / name)
            except MissingFileError as error:
                missing.append(error)
        if len(missing) == len(MODEL_FILES):  # more likely this worker's storage is wrong than the model
            raise missing[0]
        return load_model(folder)


_load_once = lru_cache(MODELS_KEPT_LOADED)(_load)
