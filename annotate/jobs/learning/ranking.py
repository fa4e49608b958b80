"""Order the head of the queue. The work does not grow with the pool."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.models import Document, Project, Suggestion
from eventx.messages import Message
from eventx.splits import Split, hash_text
from modeling.selection import (
    SAMPLE_CHARACTERS,
    SAMPLE_SIZE,
    SHARE_KEPT_IN_THE_SAMPLE,
    Appraisal,
    Candidate,
    Passage,
    RareLabel,
    Strategy,
    rank,
)

RANKING = Message("Ranking the queue", "正在为队列排序")
MOST_TO_COMPARE_WITH = 300


def choose_sample(project: Project, seed: str) -> list[int]:
    """The best of the last sample, and a few from anywhere in the pool."""
    waiting = selectors.open_to_suggestions(project).exclude(selectors.is_claimed())
    by_hash, somewhere = waiting.order_by("text_hash"), hash_text(seed)
    sample: dict[int, int] = {}
    for documents, share in (
        (selectors.in_queue_order(project.strategy, waiting), SHARE_KEPT_IN_THE_SAMPLE),
        (by_hash.filter(text_hash__gte=somewhere), 1),
        (by_hash.filter(text_hash__lt=somewhere), 1),
    ):
        for id, length in documents.exclude(id__in=list(sample)).values_list("id", Length("text"))[:SAMPLE_SIZE]:
            if len(sample) < share * SAMPLE_SIZE and sum(sample.values()) < share * SAMPLE_CHARACTERS:
                sample[id] = length
    return list(sample)


def rerank(attempt: Attempt, sample: Sequence[int]) -> None:
    """By the newest suggestions that each has. A claimed document keeps the reason for which it was served."""
    project = Project.objects.get(id=attempt.project.id)
    if not Strategy(project.strategy).is_ranked:
        return
    attempt.progress(RANKING, 0, 0)
    free = selectors.unfinished(project).exclude(selectors.is_claimed())
    latest = selectors.gold(project).exclude(split=Split.EVALUATION).select_related("gold").order_by("-gold")
    in_hand = _candidates(selectors.in_hand(project))
    evaluation = selectors.evaluation_set(project).order_by("text_hash")
    choices = rank(
        _candidates(free.filter(id__in=sample)),
        taken=[
            *(Passage.of_gold(document.labelled()) for document in latest[:MOST_TO_COMPARE_WITH]),
            *(Passage(own.text, own.appraisal.spans) for own in in_hand),
        ],
        barred=evaluation.values_list("text", flat=True)[:MOST_TO_COMPARE_WITH],
        rare_label=_rare_label(project),
        settings=project.usual_settings(),
    )
    ranked = [Document(id=choice.id, priority=choice.priority, reason=asdict(choice.reason)) for choice in choices]
    with attempt.writing():
        free.filter(priority__gt=0).update(priority=0, reason=None)
        Document.objects.exclude(selectors.is_claimed()).bulk_update(ranked, ["priority", "reason"])


def _candidates(documents: QuerySet[Document]) -> list[Candidate]:
    read = Suggestion.objects.filter(document__in=documents, appraisal__isnull=False).order_by("document")
    rows = read.values_list("document", "document__text", "appraisal")
    return [Candidate(id, text, Appraisal.model_validate(appraisal)) for id, text, appraisal in rows]


def _rare_label(project: Project) -> RareLabel | None:
    if project.strategy != Strategy.RARE_LABEL or not (label := project.schema().by_key(project.rare_label)):
        return None
    return RareLabel(f"{project.rare_label.partition(':')[0]}:{label.id}", label.name)
