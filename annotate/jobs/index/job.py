"""Bring the index up to date with the documents that have changed. A project runs one such job at a time."""

from collections import defaultdict
from datetime import timedelta

from django.db import connection
from django.db.models import Model

from annotate import selectors
from annotate.agreement import work_out_agreement
from annotate.jobs.attempt import Attempt
from annotate.jobs.index.postings import replace_postings
from annotate.jobs.index.terms import Terms
from annotate.jobs.queueing import is_kept_waiting
from annotate.models import AgreementReport, Document, Job, Posting, Project, Term, Topic, Work
from annotate.services.indexing import index_soon
from annotate.text_search import bitmap_of
from eventx.messages import Message

INDEXING = Message("Indexing", "正在建立索引")
DOCUMENTS_PER_STEP = 100
WORTH_ANALYSING = 1000
MARK_INDEXED = f"UPDATE {Document._meta.db_table} SET is_indexed = true, characters = %s WHERE id = %s"


def index(attempt: Attempt) -> None:
    project = attempt.project
    waiting = selectors.published(project).filter(is_indexed=False).order_by("id").values_list("id", flat=True)
    done, total = 0, waiting.count()
    if total >= WORTH_ANALYSING:
        _analyse(Document, Work)
    while ids := list(waiting[:DOCUMENTS_PER_STEP]):
        attempt.progress(INDEXING, done, max(total, done))
        _index(attempt, ids)
        done += len(ids)
        if len(ids) < DOCUMENTS_PER_STEP or is_kept_waiting(attempt.job.queue, timedelta()):
            break
    if done >= WORTH_ANALYSING:
        _analyse(Document, Term, Posting)
    if AgreementReport.objects.filter(project=project, is_stale=True).exists():
        terms = project.terms.filter(topic__in=(Topic.ITEMS, Topic.CONFUSION, Topic.UNITS))
        totals = {
            (topic, name, value): total
            for topic, name, value, total in terms.values_list("topic", "name", "value", "total")
        }
        groups = [group.model_dump() for group in work_out_agreement(totals)]
        with attempt.writing():
            AgreementReport.objects.filter(project=project).update(groups=groups, is_stale=False)
    with attempt.writing():
        attempt.end(Job.State.DONE, Message(f"Documents indexed: {done:,}.", f"已索引 {done:,} 篇文档。"))
        if waiting.exists():
            index_soon(project=project)


def _analyse(*tables: type[Model]) -> None:
    """Without statistics, SQLite takes a project for a few rows, and reads all of it to find one."""
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"ANALYZE {table._meta.db_table}")


def _index(attempt: Attempt, ids: list[int]) -> None:
    """It works outside the transaction, so that people can save. A document that changes meanwhile stays marked."""
    project, works = attempt.project, defaultdict(list)
    before, terms = _versions(project, ids), Terms(project.schema())
    for work in Work.objects.filter(document__in=ids, finished_at__isnull=False):
        works[work.document_id].append(work)
    documents = list(Document.objects.filter(id__in=ids))
    postings = {document.id: terms.of(document, works[document.id]) for document in documents}
    bitmaps = {document.id: bitmap_of(document.name + document.text) for document in documents}
    with attempt.writing(), connection.cursor() as cursor:
        list(selectors.locking(Document.objects.filter(id__in=ids)).values_list("id"))
        unchanged = [id for id, version in _versions(project, ids).items() if version == before[id]]
        replace_postings(project, {id: postings[id] for id in unchanged})
        cursor.executemany(MARK_INDEXED, [(bitmaps[id], id) for id in unchanged])


def _versions(project: Project, ids: list[int]) -> dict[int, set[object]]:
    """All that a document's terms depend on."""
    schema, versions = project.schema_versions.values_list("id").latest("id"), defaultdict[int, set[object]](set)
    fields = (
        "stage",
        "gold",
        "text_version",
        "works__id",
        "works__revision",
        "works__finished_at",
        "works__is_set_aside",
    )
    for id, *state in Document.objects.filter(id__in=ids).values_list("id", *fields):
        versions[id].add((schema, *state))
    return versions
