"""Score a model on the evaluation set. Nothing is chosen by the result."""

from itertools import accumulate

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.copies import mark_copies
from annotate.jobs.learning.lineups import Servers, unseen_by
from annotate.models import Document, Job, ModelVersion, Project, Scorecard
from annotate.services.training import require_weights
from eventx.assessment import assess
from eventx.messages import Message
from eventx.near_copies import CopyFinder
from eventx.splits import Split, hash_text
from modeling.registry import MODELS

SCORING = Message("Scoring on the evaluation set", "正在用评测集评分")
# An import may name a larger set. Each retraining scores, and must stay brief.
MOST_SCORED_ON = 500
MOST_CHARACTERS = 200_000
MOST_ERRORS_KEPT = 10_000


def score_again(attempt: Attempt) -> None:
    version = attempt.project.model_versions.get(number=attempt.job.parameters["version"])
    require_weights(version)
    mark_copies(attempt)
    score_version(attempt, version)
    attempt.end(Job.State.DONE, Message(f"Model {version.number} is scored.", f"模型 {version.number} 已评分。"))


def score_version(attempt: Attempt, version: ModelVersion) -> None:
    """On the layers that its kind of model gives. One that finds no spans is given those of the live model."""
    if not version.finds_spans and not Project.objects.get(id=version.project_id).live_model_id:
        return
    servers = Servers.around(version)
    rows = _evaluation_gold(attempt, set(servers.versions.values()))
    gold, predicted = [row.labelled() for row in rows], []
    for prediction in servers.load().predict(gold, progress=attempt.progress) if gold else ():
        predicted.append(prediction)
        attempt.progress(SCORING, len(predicted), len(gold))
    assessment = assess(gold, predicted, attempt.project.schema(), MODELS[version.name].gives).model_dump()
    with attempt.writing():
        ModelVersion.objects.filter(id=version.id).update(
            scores=assessment["scores"],
            evaluated_on=len(rows),
            evaluation_key=hash_text(" ".join(row.gold.key for row in rows if row.gold)),
        )
        long_parts = {"breakdowns": assessment["breakdowns"], "errors": assessment["errors"][:MOST_ERRORS_KEPT]}
        Scorecard.objects.update_or_create(model=version, defaults=long_parts)


def _evaluation_gold(attempt: Attempt, versions: set[ModelVersion]) -> list[Document]:
    """Without any that the models have in effect learned from."""
    evaluation = unseen_by(versions, selectors.gold(attempt.project).filter(split=Split.EVALUATION))
    copies = (own for version in versions for own in version.learned_copies().values_list("id", "work__document__text"))
    learned = CopyFinder(dict(copies))
    rows = [
        row
        for row in evaluation.select_related("gold").order_by("text_hash")[:MOST_SCORED_ON]
        if not learned.copies_of(row.text)
    ]
    before = accumulate((len(row.text) for row in rows), initial=0)
    return [row for row, characters in zip(rows, before, strict=False) if characters < MOST_CHARACTERS]
