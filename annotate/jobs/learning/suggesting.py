"""Suggest for the head of the queue, and then rerank a bounded sample. Nothing here touches a person's work."""

import time
from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.db.models import QuerySet

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.lineups import Servers, unseen_by
from annotate.jobs.learning.ranking import choose_sample, rerank
from annotate.jobs.queueing import is_kept_waiting
from annotate.models import Document, Job, Project, Suggestion
from annotate.models.learning import IMPORTED
from annotate.services.learning import start_suggesting
from eventx.messages import Message
from modeling.selection import Strategy, appraise, prepare

SUGGESTING = Message("Suggesting for the head of the queue", "正在预标注队首的文档")
SAMPLING = Message("Reading documents to rank", "正在读取待排序的文档")
HEAD = 10
RANDOM_HEAD = 2
DOCUMENTS_PER_STEP = 10
# Where retraining never rests, the sample would otherwise never be read.
SECONDS_BEFORE_GIVING_WAY = 3


def suggest(attempt: Attempt) -> None:
    project, servers = attempt.project, Servers.of(attempt.project)
    if wanted := attempt.job.parameters.get("document"):
        done = _suggest_if_stale(attempt, servers, [wanted])
        attempt.end(Job.State.DONE, _summary(servers, done))
        return
    done, sample, began = suggest_for_head(attempt), choose_sample(project, servers.key), time.monotonic()
    is_cut_short = False
    for step in in_steps(attempt, sample, SAMPLING):
        if time.monotonic() - began > SECONDS_BEFORE_GIVING_WAY and is_kept_waiting(attempt.job.queue, timedelta()):
            is_cut_short = True
            break
        done += _suggest_if_stale(attempt, servers, step)
        if project.strategy == Strategy.GAIN:
            prepare(list(Document.objects.filter(id__in=step).values_list("text", flat=True)), project.usual_settings())
    rerank(attempt, sample)
    with attempt.writing():
        attempt.end(Job.State.DONE, _summary(servers, done))
        if is_cut_short:
            start_suggesting(project=project)


def suggest_for_head(attempt: Attempt) -> int:
    """The documents that people hold, and those that they will be served next."""
    project = Project.objects.get(id=attempt.project.id)
    servers, waiting = Servers.of(project), selectors.open_to_suggestions(project)
    free = waiting.exclude(selectors.is_claimed())
    head = [
        *_ids(selectors.in_hand(project)),
        *_ids(selectors.in_queue_order(project.strategy, free)[:HEAD]),
        *_ids(selectors.in_random_order(free)[:RANDOM_HEAD]),
    ]
    return sum(_suggest_if_stale(attempt, servers, step) for step in in_steps(attempt, head, SUGGESTING))


def to_suggest_for(waiting: QuerySet[Document], servers: Servers) -> QuerySet[Document]:
    return unseen_by(servers.versions.values(), waiting.exclude(suggestion__lineup__in=(servers.key, IMPORTED)))


def in_steps(attempt: Attempt, ids: Sequence[int], stage: Message, done_before: int = 0) -> Iterator[Sequence[int]]:
    for start in range(0, len(ids), DOCUMENTS_PER_STEP):
        attempt.progress(stage, done_before + start, done_before + len(ids))
        yield ids[start : start + DOCUMENTS_PER_STEP]


def suggest_for(attempt: Attempt, servers: Servers, documents: Sequence[Document]) -> None:
    rows = []
    made = servers.load().suggest((document.unlabelled() for document in documents), with_runners_up=True)
    for document, own in zip(documents, made, strict=True):
        appraisal = appraise(own)
        document.uncertainty = appraisal.uncertainty
        rows.append(
            Suggestion(
                document=document, lineup=servers.key, appraisal=appraisal.model_dump(mode="json"), **own.model_dump()
            )
        )
    with attempt.writing():
        now = selectors.locking(Document.objects.filter(id__in=[own.id for own in documents]))
        versions = dict(now.values_list("id", "text_version"))
        imported = set(
            Suggestion.objects.filter(document__in=versions, lineup=IMPORTED).values_list("document", flat=True)
        )
        Suggestion.objects.bulk_create(
            [
                row
                for row in rows
                if row.document.text_version == versions.get(row.document_id) and row.document_id not in imported
            ],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["lineup", "made_at", "items", "runners_up", "appraisal"],
        )
        Document.objects.bulk_update(documents, ["uncertainty"])


def _suggest_if_stale(attempt: Attempt, servers: Servers, ids: Sequence[int]) -> int:
    if documents := list(to_suggest_for(selectors.open_to_suggestions(attempt.project), servers).filter(id__in=ids)):
        suggest_for(attempt, servers, documents)
    return len(documents)


def _summary(servers: Servers, done: int) -> Message:
    name = servers.name
    return Message(f"Documents pre-annotated by {name.en}: {done:,}.", f"{name.zh} 已预标注 {done:,} 篇文档。")


def _ids(documents: QuerySet[Document]) -> list[int]:
    return list(documents.values_list("id", flat=True))
