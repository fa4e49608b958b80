"""Follow the finished documents with `quick`, in seconds however much gold there is, and queue the longer runs."""

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce, Length

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.copies import mark_copies
from annotate.jobs.learning.promotion import consider_promoting
from annotate.jobs.learning.scoring import score_version
from annotate.jobs.learning.stored_models import fetch_model, prune_models
from annotate.jobs.learning.suggesting import suggest_for_head
from annotate.jobs.learning.training import gold_at_start, train_afresh
from annotate.jobs.learning.versions import record_version, revisions_of, version_made_by
from annotate.jobs.queueing import ACTIVE, enqueue
from annotate.models import Document, Job, ModelVersion, Project, Retraining
from annotate.services.learning import start_retraining
from annotate.services.training import CHARACTERS_LEARNED_IN_SECONDS, is_learned_in_seconds
from eventx.items import LAYER_OF
from eventx.messages import Message
from eventx.splits import Split
from modeling.interface import CheapModel, NothingToLearnError
from modeling.registry import CHEAP_MODEL, DEFAULT_MODEL, parse_settings
from modeling.retraining import MOST_TAKEN_IN_AT_ONCE, choose_to_rehearse, is_fresh_start_due

ENOUGH_FOR_JOINT = 100
GROWTH_BETWEEN_JOINTS = 1.5
MOST_DEV_DOCUMENTS = 30
NOTHING_NEW = Message("There was nothing new to learn.", "没有新的内容可学。")


def retrain(attempt: Attempt) -> None:
    mark_copies(attempt)
    gold, verdict = gold_at_start(attempt, Split.TRAIN), NOTHING_NEW
    if version := version_made_by(attempt) or _learn(attempt, gold):
        verdict = consider_promoting(attempt, version)
        suggest_for_head(attempt)
        score_version(attempt, version)
    with attempt.writing():
        attempt.end(Job.State.DONE, verdict)
        _queue_what_follows(Project.objects.get(id=attempt.project.id), gold)
    prune_models(attempt.project)


def _learn(attempt: Attempt, gold: QuerySet[Document]) -> ModelVersion | None:
    if latest := _latest(attempt.project):
        known = latest.learned().filter(work=OuterRef("gold"), revision=OuterRef("gold__revision"))
        new = list(gold.exclude(Exists(known)).select_related("gold").order_by("-gold")[:MOST_TAKEN_IN_AT_ONCE])
        if not new:
            return None if latest.verdict else latest  # whose job was cut off
        if not (_is_outgrown(latest, gold) or _has_new_layers(latest, new)) or not is_learned_in_seconds(gold):
            return _take_in(attempt, latest, new, gold.filter(Exists(known)))
    try:
        return train_afresh(attempt, CHEAP_MODEL, {}, _learned_in_seconds(gold)) if gold.exists() else None
    except NothingToLearnError:
        return None


def _latest(project: Project) -> ModelVersion | None:
    """The `quick` to go on from. There is none if it knows a document that may no longer be learned from."""
    usual = parse_settings(CHEAP_MODEL, project.usual_settings()).model_dump(mode="json")
    fitting = project.model_versions.filter(
        name=CHEAP_MODEL, settings=usual, schema_key=project.schema().structure(), job__isnull=False, release=None
    )
    latest = fitting.order_by(Coalesce("fresh_start", "id"), "number").last()
    usable = selectors.for_models(project, Split.TRAIN)
    return (
        latest
        if latest and latest.has_weights and not latest.learned().exclude(work__document__in=usable).exists()
        else None
    )


def _is_outgrown(latest: ModelVersion, gold: QuerySet[Document]) -> bool:
    return is_fresh_start_due(gold.count(), (latest.fresh_start or latest).trained_on)


def _has_new_layers(latest: ModelVersion, new: list[Document]) -> bool:
    items = (item for document in new if document.gold for item in document.gold.items)
    return any(LAYER_OF[item["kind"]] not in latest.layers for item in items)


def _take_in(attempt: Attempt, latest: ModelVersion, new: list[Document], known: QuerySet[Document]) -> ModelVersion:
    model = fetch_model(latest)
    assert isinstance(model, CheapModel)
    rehearsed = known.filter(id__in=choose_to_rehearse(list(known.order_by("id").values_list("id", flat=True))))
    dev = gold_at_start(attempt, Split.DEV).select_related("gold").order_by("-gold")[:MOST_DEV_DOCUMENTS]
    model.learn_more(
        [document.labelled() for document in new],
        list(selectors.labelled(rehearsed)),
        [document.labelled() for document in dev],
        attempt.progress,
    )
    settings = parse_settings(CHEAP_MODEL, latest.settings)
    return record_version(
        attempt,
        model,
        revisions_of(new),
        name=CHEAP_MODEL,
        settings=settings,
        schema_key=latest.schema_key,
        grown_from=latest,
    )


def _learned_in_seconds(gold: QuerySet[Document]) -> QuerySet[Document]:
    """All of it if it is little. Of a large import, enough for first suggestions while a long run learns the rest."""
    ids, characters = list[int](), 0
    for id, length in gold.order_by("text_hash").values_list("id", Length("text"))[:CHARACTERS_LEARNED_IN_SECONDS]:
        characters += length
        if ids and characters > CHARACTERS_LEARNED_IN_SECONDS:
            break
        ids.append(id)
    return gold.filter(id__in=ids)


def _queue_what_follows(project: Project, gold: QuerySet[Document]) -> None:
    if project.retraining == Retraining.OFF or not selectors.open_to_suggestions(project).exists():
        return
    count, latest = gold.count(), _latest(project)
    if latest and _is_outgrown(latest, gold) and is_fresh_start_due(count, _gold_at_last_try(project, CHEAP_MODEL)):
        _queue(project, CHEAP_MODEL, count, is_background=False)
    elif latest and latest.trained_on < count and not _is_outgrown(latest, gold):
        start_retraining(project=project)
    joints = project.model_versions.filter(name=DEFAULT_MODEL, job__isnull=False).values_list("trained_on", flat=True)
    at_last_joint = max([_gold_at_last_try(project, DEFAULT_MODEL), *joints])
    if project.retraining == Retraining.ALL and count >= max(ENOUGH_FOR_JOINT, GROWTH_BETWEEN_JOINTS * at_last_joint):
        _queue(project, DEFAULT_MODEL, count, is_background=True)


def _gold_at_last_try(project: Project, model: str) -> int:
    """A run that failed or was cancelled is not started again with the next document."""
    tries = project.jobs.filter(kind=Job.Kind.TRAIN, created_by=None, parameters__model=model)
    last = tries.order_by("id").last()
    return int(last.parameters.get("gold", 0)) if last and last.state != Job.State.DONE else 0


def _queue(project: Project, model: str, count: int, *, is_background: bool) -> None:
    if not project.jobs.filter(kind=Job.Kind.TRAIN, state__in=ACTIVE, parameters__model=model).exists():
        parameters = {"model": model, "settings": {}, "then_preannotate": False, "gold": count}
        enqueue(project, Job.Kind.TRAIN, Job.Queue.TRAINING, parameters, is_background=is_background)
