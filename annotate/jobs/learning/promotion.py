"""Whether a new model goes live."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.stored_models import loaded_model
from annotate.models import Document, ModelVersion, Project
from annotate.services.learning import start_suggesting
from eventx.effort import edits_per_document
from eventx.messages import EventXError, Message
from eventx.splits import Split
from modeling.retraining import is_fresh_start_due

COMPARING = Message("Comparing it with the live model on dev", "正在用开发集与现用模型比较")
ONLY_LINKS = Message(
    " It links the spans that the live model finds. To use it, open it under Versions.",
    "它为现用模型识别出的片段连线。如需使用，请在“版本”中打开它。",
)
MOST_DEV_DOCUMENTS = 100
# With less, which of two models needs fewer edits is mostly luck.
FEWEST_DEV_DOCUMENTS = 10
FEWEST_DEV_ITEMS = 200


def consider_promoting(attempt: Attempt, version: ModelVersion) -> Message:
    """Says what came of it. If another model goes live meanwhile, this one is compared with that."""
    while not version.verdict:
        project = Project.objects.get(id=attempt.project.id)
        wins, why = _judge(attempt, version, project)
        outcome = _outcome(version, wins, project.live_model)
        with attempt.writing():
            now = Project.objects.select_for_update(no_key=True).get(id=project.id)
            if (now.live_model_id, now.is_held) == (project.live_model_id, project.is_held):
                version.verdict = asdict(outcome + why)
                version.save(update_fields=["verdict"])
                if wins:
                    Project.objects.filter(id=project.id).update(live_model=version)
                    start_suggesting(project=project)
    return Message(**version.verdict)


def _judge(attempt: Attempt, version: ModelVersion, project: Project) -> tuple[bool, Message]:
    live = project.live_model
    if not version.finds_spans:
        return False, ONLY_LINKS
    if not live:
        return True, Message("", "")
    if project.is_held:
        return False, Message(" A manager chose it.", "它由管理员指定。")
    dev = list(selectors.for_models(project, Split.DEV).select_related("gold").order_by("-gold")[:MOST_DEV_DOCUMENTS])
    if len(dev) >= FEWEST_DEV_DOCUMENTS and sum(len(own.gold.items) for own in dev if own.gold) >= FEWEST_DEV_ITEMS:
        new = _edits(attempt, version, dev)
        try:
            old = _edits(attempt, live, dev)
        except EventXError as error:
            return True, Message(
                f" Model {live.number} no longer works: ", f"模型 {live.number} 已无法使用："
            ) + error.message
        return new <= old, Message(
            f" On {len(dev)} dev documents, model {version.number} needs {new:.1f} edits each"
            f" and model {live.number} needs {old:.1f}.",
            f"在 {len(dev)} 篇开发集文档上，"
            f"模型 {version.number} 每篇需修改 {new:.1f} 处，模型 {live.number} 需 {old:.1f} 处。",
        )
    untold = Message(" Dev is too small to compare them on, and ", "开发集太小，无法比较；")
    if not set(live.layers) <= set(version.layers):
        return False, untold + Message("the live one predicts more layers.", "现用模型预测的层更多。")
    if is_fresh_start_due(live.trained_on, version.trained_on) and not live.learned_copies().exists():
        return False, untold + Message("the live one learned from many more documents.", "现用模型学过的文档多得多。")
    return True, untold + Message("this one is newer.", "此模型较新。")


def _edits(attempt: Attempt, version: ModelVersion, dev: Sequence[Document]) -> float:
    keyed = {document.gold.key: document for document in dev if document.gold}
    edits = {key: version.dev_edits[key] for key in keyed if key in version.dev_edits}
    if missing := {key: document.labelled() for key, document in keyed.items() if key not in edits}:
        schema = attempt.project.schema()
        predictions = loaded_model(version).predict(missing.values(), progress=attempt.progress)
        for (key, gold), predicted in zip(missing.items(), predictions, strict=True):
            edits[key] = edits_per_document([gold], [predicted], schema)
            attempt.progress(COMPARING, len(edits), len(keyed))
        with attempt.writing():
            ModelVersion.objects.filter(id=version.id).update(dev_edits=edits)
    return float(mean(edits.values()))


def _outcome(version: ModelVersion, wins: bool, kept: ModelVersion | None) -> Message:
    if wins:
        return Message(f"Model {version.number} went live.", f"模型 {version.number} 已启用。")
    if kept and version.finds_spans:
        return Message(
            f"Model {version.number} is trained, and model {kept.number} stays live.",
            f"模型 {version.number} 已训练完成，仍使用模型 {kept.number}。",
        )
    return Message(f"Model {version.number} is trained.", f"模型 {version.number} 已训练完成。")
