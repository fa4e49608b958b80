"""Write an import's rows in short transactions, so that annotators keep saving on SQLite too."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotate.jobs.attempt import Attempt
from annotate.models import Batch, Document, Revision, Work
from annotate.models.documents import UNCLAIMED
from annotate.models.work import ITEMS
from eventx.formats.report import Record, Report
from eventx.messages import Message
from eventx.splits import Split, hash_text, split_by_hash

MAX_NAME_LENGTH = 280
ROWS_PER_DELETE = 500


class BatchWriter:
    def __init__(self, attempt: Attempt, report: Report, split: str | None) -> None:
        self.attempt, self.project, self.report, self.split = attempt, attempt.project, report, split
        with attempt.writing():
            self.batch = Batch.objects.create(project=self.project)
        self.evaluation_size = self.project.documents.filter(split=Split.EVALUATION).count()
        self.added = self.labelled = self.duplicates = 0
        self._labelled_now: set[str] = set()

    def write(self, records: Sequence[Record]) -> None:
        hashes = [hash_text(record.document.text) for record in records]
        stored = self.project.documents.only("project_id", "name", "text_hash", "split", "gold_id")
        known = {document.text_hash: document for document in stored.filter(text_hash__in=hashes)}
        wanted_names = [record.document.id[:MAX_NAME_LENGTH] for record in records]
        names = set(stored.filter(name__in=wanted_names).values_list("name", flat=True))
        documents, works = [], []
        for record, text_hash in zip(records, hashes, strict=True):
            is_new = text_hash not in known
            if is_new:
                known[text_hash] = self._document(record, text_hash, names)
                documents.append(known[text_hash])
            document = known[text_hash]
            if record.document.layers and not document.gold_id and text_hash not in self._labelled_now:
                works.append(self._work(record, document))
                self._labelled_now.add(text_hash)
                if not is_new:
                    self._note_same_text(record, document, Message("which got its labels", "已将标注赋予该文档"))
            elif not is_new:
                self.duplicates += 1
                self._note_same_text(record, document, self._left_as_it_is(document))
        with self.attempt.writing():
            Document.objects.bulk_create(documents)
            Work.objects.bulk_create(works)
            Revision.objects.bulk_create(Revision(work=work, number=1, change={"put": work.items}) for work in works)
            self._make_gold(Document.objects.filter(id__in=[work.document_id for work in works], batch=self.batch))
        self.added += len(documents)
        self.labelled += len(works)

    def publish(self) -> None:
        were_waiting = Document.objects.filter(gold=None, id__in=self.batch.works.values("document_id"))
        if self.split:  # they were not gold, so no model has learned from them
            were_waiting.update(split=self.split)
        self._make_gold(were_waiting)
        if self.split == Split.EVALUATION or self.batch.documents.filter(split=Split.EVALUATION).exists():
            self.project.documents.filter(copies_evaluation=False).update(copies_evaluation=None)
        Batch.objects.filter(id=self.batch.id).update(is_published=True)

    def discard(self) -> None:
        _discard(Batch.objects.filter(id=self.batch.id))

    def summary(self) -> Message:
        summary = Message(
            f"Documents added: {self.added:,}. As gold: {self.labelled:,}.",
            f"新增文档 {self.added:,} 篇，带金标 {self.labelled:,} 篇。",
        )
        skipped = Message(f" Duplicates skipped: {self.duplicates:,}.", f"跳过重复 {self.duplicates:,} 篇。")
        return summary + skipped if self.duplicates else summary

    def _document(self, record: Record, text_hash: str, names: set[str]) -> Document:
        name = record.document.id[:MAX_NAME_LENGTH]
        if not name or name in names:
            name = f"{name}-{text_hash[:12]}"
        if name != record.document.id:
            self.report.note(
                record.place,
                Message(f"its name is taken or too long, so it is {name}", f"名称重复或过长，已改为 {name}"),
            )
        names.add(name)
        split = self.split or split_by_hash(text_hash, self.evaluation_size)
        self.evaluation_size += split == Split.EVALUATION
        return Document(
            project=self.project,
            batch=self.batch,
            name=name,
            text=record.document.text,
            text_hash=text_hash,
            split=split,
            details=record.document.model_dump(exclude={"id", "text", "mentions", "events", "relations"}),
        )

    def _work(self, record: Record, document: Document) -> Work:
        return Work(
            document=document,
            batch=self.batch,
            revision=1,
            finished_at=timezone.now(),
            layers=record.document.layers,
            items=[item | {"origin": "imported"} for item in ITEMS.dump_python(record.items)],
        )

    def _make_gold(self, documents: QuerySet[Document]) -> None:
        own_work = Work.objects.filter(document=OuterRef("id"), batch=self.batch).values("id")
        documents.update(gold=Subquery(own_work), **UNCLAIMED)

    def _left_as_it_is(self, document: Document) -> Message:
        if self.split in (None, document.split):
            return Message("which was left as it is", "该文档保持不变")
        return Message(f"which stays in the {document.split} split", f"该文档仍属于 {document.split} 划分")

    def _note_same_text(self, record: Record, document: Document, outcome: Message) -> None:
        same = Message(f"the text is that of {document.name}, ", f"正文与 {document.name} 相同，")
        self.report.note(record.place, same + outcome)


def discard_hidden_batches(attempt: Attempt) -> None:
    """A project runs one import at a time, so what is hidden when one starts was left by a dead worker."""
    with attempt.writing():
        leftovers = list(attempt.project.batches.filter(is_published=False).values_list("id", flat=True))
    _discard(Batch.objects.filter(id__in=leftovers))


def _discard(batches: QuerySet[Batch]) -> None:
    for batch in batches.filter(is_published=False):
        for rows in (batch.works, batch.documents):
            while ids := list(rows.values_list("id", flat=True)[:ROWS_PER_DELETE]):
                with transaction.atomic():
                    rows.filter(id__in=ids).delete()
        batch.delete()
