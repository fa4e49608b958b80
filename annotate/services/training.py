"""Starting the model jobs that a manager asks for."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet, Sum, TextField
from django.db.models.functions import Cast, Length

from annotate import selectors
from annotate.errors import ConflictError, ForbiddenError
from annotate.jobs.queueing import ACTIVE, enqueue
from annotate.models import Document, Job, ModelVersion, Project, User
from annotate.services import audit
from annotate.services.files import require_gold
from eventx.document import LAYER_NAMES, Layer
from eventx.messages import EventXError, Message
from eventx.splits import Split
from modeling.mistakes import FEWEST_TO_CHECK
from modeling.registry import MODELS, parse_settings

# About 60 news reports, which `quick` learns in a quarter of a minute. More goes to the queue for long runs.
CHARACTERS_LEARNED_IN_SECONDS = 25_000
DOCUMENTS_IN_A_PART = 100
MOST_PARTS = 16
HIDDEN_SETTINGS = ("teacher",)
ADMINS_SETTINGS = ("encoder",)

ALL_KEPT_BACK = Message(
    "All the gold so far is kept back to tune and score models. Finish or import a few more documents.",
    "目前的金标都留作调参和评测之用，请再完成或导入几篇文档。",
)
NO_MODEL = Message(
    "There is no live model yet. Finish a document, or train quick.", "还没有现用模型。请先完成一篇文档，或训练 quick。"
)


@transaction.atomic
def start_training(
    *,
    project: Project,
    model: str,
    settings: Mapping[str, object] | None = None,
    then_preannotate: bool = False,
    release: int | None = None,
    by: User | None = None,
) -> Job:
    settings = dict(settings or {})
    if refused := settings.keys() & hidden_settings(by):
        key = min(refused)
        raise ForbiddenError(Message(f"You may not set “{key}”.", f"你无权设置“{key}”。"))
    parse_settings(model, settings)
    if release and not project.releases.filter(id=release).exists():
        raise EventXError(Message("This project has no such release.", "本项目没有这个发布版本。"))
    if not release:
        require_gold(project)
        if obstacle := obstacle_to_training(model, layers_of_gold(project)):
            raise EventXError(obstacle)
    gold = selectors.for_models(project, Split.TRAIN)
    is_brief = (
        MODELS[model].trains_in_seconds and settings.keys() <= {"seed"} and not release and is_learned_in_seconds(gold)
    )
    parameters = {"model": model, "settings": settings, "then_preannotate": then_preannotate, "release": release}
    audit.record(project, by, Message(f"Began to train {model}", f"开始训练 {model}"))
    return enqueue(
        project, Job.Kind.TRAIN, Job.Queue.QUICK if is_brief else Job.Queue.TRAINING, parameters, by, merge=True
    )


def hidden_settings(user: User | None) -> set[str]:
    """They name folders on the server."""
    return {*HIDDEN_SETTINGS, *(() if user and user.is_superuser else ADMINS_SETTINGS)}


def is_learned_in_seconds(gold: QuerySet[Document]) -> bool:
    characters: int = gold.aggregate(all=Sum(Length("text"), default=0))["all"]
    return characters <= CHARACTERS_LEARNED_IN_SECONDS


def layers_of_gold(project: Project) -> list[Layer]:
    gold = selectors.for_models(project, Split.TRAIN).alias(covered=Cast("gold__layers", TextField()))
    return [layer for layer in project.schema().layers if gold.filter(covered__contains=layer).exists()]


def obstacle_to_training(model: str, layers: list[Layer]) -> Message | None:
    if not layers:
        return ALL_KEPT_BACK
    for group in MODELS[model].lacking(layers):
        names = [LAYER_NAMES[layer] for layer in group]
        return Message(
            f"{model} learns from gold with {' or '.join(name.en for name in names)}, and this project has none.",
            f"{model} 需要带{'或'.join(name.zh for name in names)}的金标，而本项目没有。",
        )
    return None


def start_scoring(*, version: ModelVersion, by: User | None = None) -> Job:
    require_weights(version)
    if by and not version.finds_spans:
        require_model(version.project)
    queue = Job.Queue.QUICK if MODELS[version.name].trains_in_seconds else Job.Queue.TRAINING
    is_background = not by and queue == Job.Queue.TRAINING
    return enqueue(
        version.project, Job.Kind.SCORE, queue, {"version": version.number}, by, merge=True, is_background=is_background
    )


@transaction.atomic
def start_preannotating(*, project: Project, version: ModelVersion | None = None, by: User | None = None) -> Job:
    """In parts, so that several workers can share it. Returns the first, which stands for all."""
    require_model(Project.objects.select_for_update(no_key=True).get(id=project.id))
    if version:
        require_weights(version)
    if project.jobs.filter(kind=Job.Kind.PREANNOTATE, state__in=ACTIVE).exists():
        raise ConflictError(Message("Everything is being pre-annotated already.", "已在预标注全部文档。"))
    count = selectors.open_to_suggestions(project).count()
    parts, first = min(1 + count // DOCUMENTS_IN_A_PART, MOST_PARTS), None
    for part in range(parts):
        parameters = {"version": version and version.number, "part": part, "parts": parts}
        fields = {"is_background": True, "first_part": first, "total": count // parts}
        job = enqueue(project, Job.Kind.PREANNOTATE, Job.Queue.TRAINING, parameters, by, merge=False, **fields)
        first = first or job
    assert first
    return first


def start_predicting(*, project: Project, text: str, by: User) -> Job:
    require_model(project)
    return enqueue(project, Job.Kind.PREDICT, Job.Queue.QUICK, {"text": text}, by)


def start_checking(*, project: Project, by: User) -> Job:
    if selectors.to_check(project).count() < FEWEST_TO_CHECK:
        raise EventXError(
            Message(
                f"It takes {FEWEST_TO_CHECK} gold documents outside the evaluation set to look for mistakes.",
                f"评测集之外至少要有 {FEWEST_TO_CHECK} 篇金标，才能查找错误。",
            )
        )
    return enqueue(project, Job.Kind.CHECK, Job.Queue.TRAINING, {}, by, merge=True)


def retry(*, job: Job, by: User) -> Job:
    """A new job like it. A long training goes on from its checkpoint, if the gold is the same."""
    project, parameters = job.project, job.parameters
    match job.kind:
        case Job.Kind.TRAIN:
            asked = {key: parameters[key] for key in ("model", "settings", "then_preannotate")}
            return start_training(project=project, by=by, release=parameters.get("release"), **asked)
        case Job.Kind.PREANNOTATE:
            version = project.model_versions.filter(number=parameters["version"] or 0).first()
            return start_preannotating(project=project, version=version, by=by)
        case (
            Job.Kind.RETRAIN
            | Job.Kind.SCORE
            | Job.Kind.SUGGEST
            | Job.Kind.CHECK
            | Job.Kind.EXPORT
            | Job.Kind.INDEX
            | Job.Kind.RELEASE
            | Job.Kind.PACK
        ):
            return enqueue(project, job.kind, job.queue, parameters, by, merge=True)
    raise EventXError(Message("This job cannot be run again. Send its input anew.", "此任务无法重试，请重新提交。"))


def require_weights(version: ModelVersion) -> None:
    if version.is_damaged:
        raise ConflictError(version.damage)
    if not version.folder:
        raise ConflictError(
            Message(
                f"The weights of model {version.number} were pruned to save space.",
                f"模型 {version.number} 的权重已为节省空间而清除。",
            )
        )


def require_model(project: Project) -> None:
    if not project.live_model_id:
        raise EventXError(NO_MODEL)
