"""Train a model from the start on a project's gold."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from django.db.models import Max, QuerySet

from annotate import selectors
from annotate.errors import ConflictError
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.copies import mark_copies
from annotate.jobs.learning.promotion import consider_promoting
from annotate.jobs.learning.scoring import score_version
from annotate.jobs.learning.stored_models import prune_models
from annotate.jobs.learning.versions import record_version, revisions_of, version_made_by
from annotate.jobs.releases.stored import as_record, read_frozen
from annotate.models import Document, Job, ModelVersion, Project, Release
from annotate.services.learning import start_retraining
from annotate.services.training import ALL_KEPT_BACK, start_preannotating
from eventx.messages import EventXError, Message
from eventx.near_copies import CopyFinder
from eventx.schema import Schema
from eventx.splits import Split
from modeling import train_model
from modeling.registry import parse_settings

UNLABELLED_TO_CHOOSE_FROM = 10_000
ALL_COPIES = Message(
    "All the gold to train on nearly copies documents of the evaluation set, so none of it may be used.",
    "可用于训练的金标都与评测集文档近乎重复，因此不能使用。",
)


def train(attempt: Attempt) -> None:
    project, parameters = attempt.project, attempt.job.parameters
    if not (version := version_made_by(attempt)):
        mark_copies(attempt)
        name, values = parameters["model"], parameters["settings"]
        if release := project.releases.filter(id=parameters.get("release") or 0).first():
            version = _train_on_release(attempt, name, values, release)
        else:
            version = train_afresh(attempt, name, values, gold_at_start(attempt, Split.TRAIN))
    prune_models(project)
    verdict = consider_promoting(attempt, version)
    score_version(attempt, version)
    with attempt.writing():
        attempt.end(Job.State.DONE, verdict)
        if parameters["then_preannotate"] and (version.finds_spans or project.live_model_id):
            with suppress(ConflictError):
                start_preannotating(project=project, version=version, by=attempt.job.created_by)
        if selectors.gold(project).filter(gold__finished_at__gt=_gold_until(attempt)).exists():
            start_retraining(project=project)
    prune_models(project)


def gold_at_start(attempt: Attempt, split: Split) -> QuerySet[Document]:
    usable = selectors.for_models(attempt.project, split).filter(copies_evaluation=False)
    return usable.filter(gold__finished_at__lte=_gold_until(attempt))


def _gold_until(attempt: Attempt) -> datetime:
    """By the gold's own times, since a worker's clock may differ from the site's."""
    job = attempt.job
    if not job.gold_until:
        job.gold_until = (
            selectors.gold(attempt.project).aggregate(last=Max("gold__finished_at"))["last"] or job.created_at
        )
        with attempt.writing():
            Job.objects.filter(id=job.id).update(gold_until=job.gold_until)
    return job.gold_until


def train_afresh(attempt: Attempt, name: str, values: Mapping[str, object], gold: QuerySet[Document]) -> ModelVersion:
    project = attempt.project
    values = {**project.usual_settings(name), **values}
    schema, settings = project.schema(), parse_settings(name, values)
    if not (rows := list(selectors.with_gold(gold))):
        raise EventXError(ALL_COPIES)
    documents = [row.labelled() for row in rows]
    if settings.learns_from_unlabelled:
        documents += [row.unlabelled() for row in _unlabelled_at_start(attempt)]
    model = train_model(
        name,
        documents,
        list(selectors.labelled(gold_at_start(attempt, Split.DEV))),
        schema=schema,
        settings=values,
        progress=attempt.progress,
    )
    return record_version(
        attempt, model, revisions_of(rows), name=name, settings=settings, schema_key=schema.structure()
    )


def _train_on_release(attempt: Attempt, name: str, values: Mapping[str, object], release: Release) -> ModelVersion:
    """With its schema and split, but without near-copies of the evaluation set as that is now."""
    project, schema = attempt.project, Schema.model_validate(release.definition)
    values = {**project.usual_settings(name), **values}
    evaluation = _copies_of_evaluation(project)
    train, dev = (
        [own for own in read_frozen(release, split) if not evaluation.copies_of(own["text"])]
        for split in (Split.TRAIN, Split.DEV)
    )
    if not train:
        raise EventXError(ALL_COPIES if Split.TRAIN in release.sizes else ALL_KEPT_BACK)
    documents = ([as_record(own).document() for own in part] for part in (train, dev))
    model = train_model(name, *documents, schema=schema, settings=values, progress=attempt.progress)
    learned, settings = {own["work"]: own["revision"] for own in train}, parse_settings(name, values)
    return record_version(
        attempt, model, learned, name=name, settings=settings, schema_key=schema.structure(), release=release
    )


def _unlabelled_at_start(attempt: Attempt) -> list[Document]:
    documents, evaluation = selectors.documents(attempt.project), _copies_of_evaluation(attempt.project)
    waiting = documents.filter(split=Split.TRAIN).exclude(gold__finished_at__lte=_gold_until(attempt))
    sample = waiting.order_by("text_hash")[:UNLABELLED_TO_CHOOSE_FROM]
    return [document for document in sample if not evaluation.copies_of(document.text)]


def _copies_of_evaluation(project: Project) -> CopyFinder[int]:
    return CopyFinder(dict(selectors.evaluation_set(project).values_list("id", "text")))
