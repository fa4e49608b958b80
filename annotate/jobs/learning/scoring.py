"""Score a model on the evaluation set. Nothing is chosen by the result."""

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.lineups import unseen_by
from annotate.jobs.learning.stored_models import loaded_model
from annotate.models import Job, ModelVersion, Scorecard
from annotate.services.training import require_weights
from eventx.assessment import assess
from eventx.messages import Message
from eventx.splits import Split, hash_text

SCORING = Message("Scoring on the evaluation set", "正在用评测集评分")
# An import may name a larger set. Each retraining scores, and must stay brief.
MOST_SCORED_ON = 500
MOST_ERRORS_KEPT = 10_000


def score_again(attempt: Attempt) -> None:
    version = attempt.project.model_versions.get(number=attempt.job.parameters["version"])
    require_weights(version)
    score_version(attempt, version)
    attempt.end(Job.State.DONE, Message(f"Model {version.number} is scored.", f"模型 {version.number} 已评分。"))


def score_version(attempt: Attempt, version: ModelVersion) -> None:
    evaluation = unseen_by([version], selectors.gold(attempt.project).filter(split=Split.EVALUATION))
    rows = list(evaluation.select_related("gold").order_by("text_hash")[:MOST_SCORED_ON])
    gold, predicted = [row.labelled() for row in rows], []
    for prediction in loaded_model(version).predict(gold, progress=attempt.progress) if gold else ():
        predicted.append(prediction)
        attempt.progress(SCORING, len(predicted), len(gold))
    assessment = assess(gold, predicted, attempt.project.schema()).model_dump()
    with attempt.writing():
        ModelVersion.objects.filter(id=version.id).update(
            scores=assessment["scores"],
            evaluated_on=len(rows),
            evaluation_key=hash_text(" ".join(row.gold.key for row in rows if row.gold)),
        )
        long_parts = {"breakdowns": assessment["breakdowns"], "errors": assessment["errors"][:MOST_ERRORS_KEPT]}
        Scorecard.objects.update_or_create(model=version, defaults=long_parts)
