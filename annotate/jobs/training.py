"""Train a model on a project's gold, score it on the evaluation set, and make it live."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Max

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.stored_models import fetch_model, prune_models, store_model
from annotate.models import Job, ModelVersion, Project, Split
from annotate.services.learning import start_suggesting
from eventx.document import Document
from eventx.effort import edits_per_document
from eventx.messages import Message
from eventx.scoring import score
from modeling import train_model
from modeling.interface import Model
from modeling.registry import MODELS

SCORING = Message("Scoring", "正在评分")
DEV_TO_COMPARE_ON = 100


def train(attempt: Attempt) -> None:
    project, name = attempt.project, attempt.job.parameters["model"]
    # A second attempt must see what the first did, to find its checkpoint.
    finished = selectors.gold(project).filter(gold__finished_at__lte=attempt.job.started_at)
    gold = {split: list(selectors.labelled(finished.filter(split=split))) for split in Split}
    schema, evaluation = project.schema(), gold[Split.EVALUATION]
    model = train_model(name, gold[Split.TRAIN], gold[Split.DEV], schema=schema, progress=attempt.progress)
    scores = score(evaluation, _predict(model, evaluation, attempt), schema)
    rival, dev = _rival(attempt), gold[Split.DEV][-DEV_TO_COMPARE_ON:]
    beaten = rival if rival and _beats(model, len(gold[Split.TRAIN]), rival, dev, attempt) else None
    folder = store_model(model)
    with attempt.writing():
        Project.objects.select_for_update().get(id=project.id)
        rival = _rival(attempt)  # another may have gone live meanwhile
        better = None if rival == beaten else rival
        version = project.model_versions.create(
            number=project.model_versions.aggregate(last=Max("number", default=0))["last"] + 1,
            name=name,
            folder=folder,
            trained_on=len(gold[Split.TRAIN]),
            evaluated_on=len(evaluation),
            scores={measure: asdict(figures) for measure, figures in scores.items()},
        )
        if not better:
            Project.objects.filter(id=project.id).update(live_model=version)
            start_suggesting(project=project)
        attempt.end(Job.State.DONE, _outcome(version, better))
    prune_models(project)


def _rival(attempt: Attempt) -> ModelVersion | None:
    """Retraining that nobody asked for must not displace a model that took long to train, unless it does better."""
    live = Project.objects.get(id=attempt.project.id).live_model
    return live if live and not attempt.job.created_by_id and not MODELS[live.name].trains_in_seconds else None


def _beats(model: Model, trained_on: int, rival: ModelVersion, dev: Sequence[Document], attempt: Attempt) -> bool:
    if not dev:
        return trained_on >= 2 * rival.trained_on
    schema = attempt.project.schema()
    new, old = (edits_per_document(dev, _predict(own, dev, attempt), schema) for own in (model, fetch_model(rival)))
    return new < old


def _predict(model: Model, documents: Sequence[Document], attempt: Attempt) -> list[Document]:
    predictions = []
    for prediction in model.predict(documents, progress=attempt.progress):
        predictions.append(prediction)
        attempt.progress(SCORING, len(predictions), len(documents))
    return predictions


def _outcome(version: ModelVersion, better: ModelVersion | None) -> Message:
    if better:
        return Message(
            f"Model {version.number} did not prove better than model {better.number}, which stays live.",
            f"模型 {version.number} 未胜过模型 {better.number}，仍使用后者。",
        )
    return Message(f"Model {version.number} is live.", f"模型 {version.number} 已启用。")
