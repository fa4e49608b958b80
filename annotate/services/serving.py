"""A manager's choices of which models serve, and of how the loop runs."""

from collections.abc import Mapping

from django.db import transaction

from annotate.jobs.learning.stored_models import copy_files
from annotate.jobs.queueing import cancel
from annotate.models import Job, ModelVersion, Project, Retraining, User
from annotate.services.learning import start_retraining, start_suggesting
from annotate.services.projects import create_project
from annotate.services.training import require_model, require_weights
from eventx.document import LAYER_NAMES, Layer
from eventx.messages import EventXError, Message
from modeling.selection import Strategy


@transaction.atomic
def promote(*, version: ModelVersion) -> None:
    """Also rolls back. No retraining replaces it until the manager lets go. A model of links takes just its layers."""
    project = _lock(version)
    if not version.finds_spans:
        chosen = {Layer(own.layer): own.model for own in project.servings.select_related("model")}
        choose_for_layers(project=project, versions=chosen | dict.fromkeys(map(Layer, version.layers), version))
        return
    Project.objects.filter(id=project.id).update(live_model=version, is_held=True)
    start_suggesting(project=project)


@transaction.atomic
def choose_for_layers(*, project: Project, versions: Mapping[Layer, ModelVersion]) -> None:
    """The live model serves the layers that are left out."""
    require_model(project)
    for layer, version in versions.items():
        _lock(version)
        if layer not in version.layers:
            name = LAYER_NAMES[layer]
            raise EventXError(
                Message(
                    f"Model {version.number} does not predict {name.en}.", f"模型 {version.number} 不预测{name.zh}。"
                )
            )
    project.servings.all().delete()
    for layer, version in versions.items():
        project.servings.create(layer=layer, model=version)
    start_suggesting(project=project)


@transaction.atomic
def steer(
    *,
    project: Project,
    retraining: str | None = None,
    is_held: bool | None = None,
    strategy: str | None = None,
    rare_label: str | None = None,
) -> None:
    """What is left out stays as it is."""
    wanted = {"retraining": retraining, "is_held": is_held, "strategy": strategy, "rare_label": rare_label}
    Project.objects.filter(id=project.id).update(**{key: value for key, value in wanted.items() if value is not None})
    project.refresh_from_db()
    if project.strategy == Strategy.RARE_LABEL and not project.schema().by_key(project.rare_label):
        raise EventXError(
            Message("Choose one of the schema's labels as the rare one.", "请从标注体系中选择一个稀有标签。")
        )
    if retraining:
        unasked = project.jobs.filter(kind=Job.Kind.TRAIN, created_by=None)
        unwanted = {Retraining.OFF: unasked, Retraining.QUICK: unasked.filter(is_background=True)}
        for job in unwanted.get(Retraining(retraining), ()):
            cancel(job)
        start_retraining(project=project)
    if strategy or rare_label:
        start_suggesting(project=project)


@transaction.atomic
def start_project_from(*, version: ModelVersion, name: str, by: User) -> Project:
    """With the same schema and no documents. The copy is live until a model of the new project does better."""
    source = _lock(version)
    if not version.finds_spans:
        raise EventXError(
            Message(
                f"Model {version.number} finds no spans, so it could suggest nothing in a new project.",
                f"模型 {version.number} 不识别片段，在新项目中无法给出建议。",
            )
        )
    project = create_project(name=name, schema=source.schema(), by=by)
    project.live_model = project.model_versions.create(
        number=1,
        origin=version.origin or version,
        folder=copy_files(version),
        **{field: getattr(version, field) for field in ("name", "settings", "layers", "size", "trained_on")},
    )
    project.save()
    return project


def _lock(version: ModelVersion) -> Project:
    """Pruning holds the project's row too, so the weights cannot go between this check and their use."""
    project = Project.objects.select_for_update(no_key=True).get(id=version.project_id)
    version.refresh_from_db(fields=["folder", "is_damaged"])
    require_weights(version)
    return project
