"""Freeze a project's gold, with its schema and split."""

from collections import defaultdict
from collections.abc import Iterator
from uuid import uuid4

from annotate import selectors
from annotate.errors import ConflictError
from annotate.jobs.attempt import Attempt
from annotate.jobs.releases.card import Census, write_card
from annotate.jobs.releases.stored import FORMAT, Frozen, write_frozen
from annotate.jobs.stored_files import scratch_folder, store
from annotate.models import Job, Stage, Work
from annotate.services import audit
from annotate.services.files import NO_GOLD
from annotate.services.releases import require_free_name
from eventx.messages import EventXError, Message
from eventx.relabelling import Relabelling, up_to_date
from eventx.schema import Schema

FREEZING = Message("Freezing the gold", "正在冻结金标")
SCHEMA_CHANGED = Message(
    "The schema changed meanwhile. Make the release again.", "标注体系在此期间有改动，请重新发布。"
)


def freeze(attempt: Attempt) -> None:
    project, name, by = attempt.project, attempt.job.parameters["name"], attempt.job.created_by
    schema = project.schema()
    census = Census(schema)
    with scratch_folder() as folder:
        write_frozen(_documents(attempt, schema, census), folder / "release")
        if not census.documents:
            raise EventXError(NO_GOLD)
        file = store(folder / "release", f"releases/{uuid4().hex}.jsonl.gz")
    card = write_card(project.name, name, attempt.job.parameters["notes"], census)
    with attempt.writing():
        require_free_name(project, name)
        if project.schema() != schema:
            raise ConflictError(SCHEMA_CHANGED)
        project.releases.create(
            name=name, created_by=by, definition=schema.model_dump(), file=file, sizes=census.documents, card=card
        )
        count = census.documents.total()
        summary = Message(f"Released {name}. Documents: {count:,}.", f"已发布 {name}，共 {count:,} 篇文档。")
        audit.record(project, by, summary)
        attempt.end(Job.State.DONE, summary)


def _documents(attempt: Attempt, schema: Schema, census: Census) -> Iterator[Frozen]:
    gold, merges = selectors.gold(attempt.project), Relabelling.of_merges(schema)
    total = gold.count()
    for page in selectors.in_pages(gold):
        attempt.progress(FREEZING, census.documents.total(), total)
        # One query, so that a text and its labels are of the same moment.
        works = Work.objects.filter(document__in=page, document__stage=Stage.GOLD, finished_at__isnull=False)
        by_document = defaultdict(list)
        for work in works.select_related("document", "annotator", "reviewer").order_by("document", "id"):
            by_document[work.document].append(work)
        for document, own in by_document.items():
            work = next(work for work in own if work.id == document.gold_id)
            census.count(document, work, own)
            yield Frozen(
                format=FORMAT,
                name=document.name,
                text=document.text,
                details=document.details,
                split=document.split,
                layers=work.layers,
                items=up_to_date(work.items, merges),
                work=work.id,
                revision=work.revision,
            )
