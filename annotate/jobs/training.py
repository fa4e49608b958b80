"""Train a model on a project's gold, score it on the evaluation set, and make it live."""

from dataclasses import asdict
from uuid import uuid4

from django.db.models import Max

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_files import delete_folder, scratch_folder, store
from annotate.models import Job, Project, Split
from annotate.services.learning import start_suggesting
from eventx.messages import Message
from eventx.scoring import score
from modeling import train_model
from modeling.interface import Model

MODELS_KEPT = 20
SCORING = Message("Scoring on the evaluation set", "正在评测集上评分")


def train(attempt: Attempt) -> None:
    project, name = attempt.project, attempt.job.parameters["model"]
    gold = {split: list(selectors.labelled(selectors.gold(project).filter(split=split))) for split in Split}
    schema, evaluation = project.schema(), gold[Split.EVALUATION]
    model = train_model(name, gold[Split.TRAIN], gold[Split.DEV], schema=schema, progress=attempt.progress)
    predictions = []
    for prediction in model.predict(evaluation, progress=attempt.progress):
        predictions.append(prediction)
        attempt.progress(SCORING, len(predictions), len(evaluation))
    scores = {measure: asdict(figures) for measure, figures in score(evaluation, predictions, schema).items()}
    folder = _store(model)
    with attempt.writing():
        Project.objects.select_for_update().get(id=project.id)
        version = project.model_versions.create(
            number=project.model_versions.aggregate(last=Max("number", default=0))["last"] + 1,
            name=name,
            folder=folder,
            trained_on=len(gold[Split.TRAIN]),
            evaluated_on=len(evaluation),
            scores=scores,
        )
        Project.objects.filter(id=project.id).update(live_model=version)
        attempt.end(
            Job.State.DONE,
            Message(f"Model {version.number} is live.", f"模型 {version.number} 已启用。"),
        )
        start_suggesting(project=project)
    for old in project.model_versions.exclude(folder="").order_by("-number")[MODELS_KEPT:]:
        delete_folder(old.folder)
        project.model_versions.filter(id=old.id).update(folder="")


def _store(model: Model) -> str:
    stored_folder = f"models/{uuid4().hex}"
    with scratch_folder() as folder:
        model.save(folder)
        for file in folder.iterdir():
            store(file, f"{stored_folder}/{file.name}")
    return stored_folder
