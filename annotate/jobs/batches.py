"""Write an import's rows in short transactions, so that annotators keep saving on SQLite too."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.models import Batch, Claim, Document, Suggestion, Work
from annotate.models.documents import UNCLAIMED
from annotate.models.learning import IMPORTED
from annotate.services.files import drafter
from annotate.services.queue import LASTS
from eventx.formats.record import Record
from eventx.formats.report import Report
from eventx.items import ITEMS
from eventx.messages import Message
from eventx.splits import Split, hash_text, split_by_hash
from eventx.suggestions import Suggestions
from modeling.selection import appraise

MAX_NAME_LENGTH = 280
ROWS_PER_STEP = 200

HANDING_OVER = Message("Storing suggestions", "正在保存建议")
FOR_EVALUATION = Message("suggestions for documents of the evaluation set", "评测集文档的建议")


class BatchWriter:
    """Until the batch is published, its works belong to nobody and are nobody's gold."""

    def __init__(self, attempt: Attempt, report: Report, options: ImportOptions) -> None:
        self._attempt, self._project, self._options, self.report = attempt, attempt.project, options, report
        self._drafter = drafter(self._project, options)
        with attempt.writing():
            self.batch = Batch.objects.create(project=self._project)
        evaluation = self._project.documents.filter(split=Split.EVALUATION)
        # Gold has a cap of its own, or a large raw pool would leave it no share.
        self._evaluation_sizes = {False: evaluation.count(), True: evaluation.filter(gold__isnull=False).count()}
        self.read = self.added = self.gold = self.drafts = self.suggested = self.duplicates = 0

    def write(self, records: Sequence[Record]) -> None:
        hashes = [hash_text(record.text) for record in records]
        stored = self._project.documents.only("project_id", "name", "text_hash", "split", "gold_id")
        known = {document.text_hash: document for document in stored.filter(text_hash__in=hashes)}
        names = set(
            stored.filter(name__in=[own.id[:MAX_NAME_LENGTH] for own in records]).values_list("name", flat=True)
        )
        labelled = self._labelled_among(list(known.values()))
        documents, works = [], []
        for record, text_hash in zip(records, hashes, strict=True):
            if is_new := text_hash not in known:
                known[text_hash] = self._document(record, text_hash, names)
                documents.append(known[text_hash])
            document = known[text_hash]
            if record.layers and text_hash not in labelled:
                works += self._works(record, document)
                labelled.add(text_hash)
                if not is_new:
                    self._note_same_text(record, document, Message("which got its labels", "已将标注赋予该文档"))
            elif not is_new:
                self.duplicates += 1
                self._note_same_text(record, document, self._left_as_it_is(document))
        with self._attempt.writing():
            Document.objects.bulk_create(documents)
            Work.objects.bulk_create(works)
            finished = [work.document_id for work in works if work.finished_at]
            self._make_gold(Document.objects.filter(id__in=finished, batch=self.batch))
        self.read, self.added = self.read + len(records), self.added + len(documents)

    def publish(self) -> None:
        split, works = self._options.split, self.batch.works
        were_waiting = Document.objects.filter(
            gold=None, id__in=works.filter(finished_at__isnull=False).values("document")
        )
        if split:  # they were not gold, so no model has learned from them
            were_waiting.update(split=split)
        self._make_gold(were_waiting)
        if split == Split.EVALUATION or self.batch.documents.filter(split=Split.EVALUATION).exists():
            self._project.documents.filter(copies_evaluation=False).update(copies_evaluation=None)
        if self._drafter:
            drafts = works.filter(finished_at=None, revision=1).exclude(document__works__annotator=self._drafter)
            free = Document.objects.filter(gold=None, id__in=drafts.values("document")).exclude(
                claim_ends_at__gt=timezone.now()
            )
            free.update(
                claimed_by=self._drafter, claim=Claim.ASSIGNED, claim_ends_at=timezone.now() + LASTS[Claim.ASSIGNED]
            )
            drafts.update(annotator=self._drafter)
        Batch.objects.filter(id=self.batch.id).update(is_published=True)

    def hand_over_suggestions(self) -> None:
        """They wait as works of no revision, since an existing document's suggestions would show at once."""
        done = 0
        while step := list(self.batch.works.filter(revision=0).values_list("id", "document", "items")[:ROWS_PER_STEP]):
            self._attempt.progress(HANDING_OVER, done, self.suggested)
            appraisals = [appraise(Suggestions(items=ITEMS.validate_python(items))) for _, _, items in step]
            documents = [
                Document(id=own[1], uncertainty=its.uncertainty) for own, its in zip(step, appraisals, strict=True)
            ]
            with self._attempt.writing():
                Suggestion.objects.filter(document__in=documents).delete()
                Suggestion.objects.bulk_create(
                    Suggestion(
                        document_id=document, lineup=IMPORTED, items=items, appraisal=own.model_dump(mode="json")
                    )
                    for (_, document, items), own in zip(step, appraisals, strict=True)
                )
                Document.objects.bulk_update(documents, ["uncertainty"])
                Work.objects.filter(id__in=[own[0] for own in step]).delete()
            done += len(step)

    def discard(self) -> None:
        _discard(Batch.objects.filter(id=self.batch.id))

    def summary(self) -> Message:
        summary = Message(f"Documents added: {self.added:,}.", f"新增文档 {self.added:,} 篇。")
        for count, en, zh in (
            (self.gold, "As gold", "金标"),
            (self.drafts, "As drafts", "草稿"),
            (self.suggested, "With suggestions", "带建议"),
            (self.duplicates, "Duplicates skipped", "跳过重复"),
        ):
            summary += Message(f" {en}: {count:,}.", f"{zh} {count:,} 篇。") if count else Message("", "")
        faults = self.report.fault_count
        return summary + Message(f" Faults skipped: {faults:,}.", f"跳过错误 {faults:,} 处。") if faults else summary

    def _labelled_among(self, documents: list[Document]) -> set[str]:
        """The hashes of those that are to get no more labels."""
        works = Work.objects.filter(document__in=documents)
        taken = works.filter(batch=self.batch) | works.filter(annotator=self._drafter or 0)
        return {own.text_hash for own in documents if own.gold_id}.union(
            taken.values_list("document__text_hash", flat=True)
        )

    def _is_gold(self, record: Record) -> bool:
        return bool(record.layers) and self._options.labels_as == "gold" and not record.is_predicted

    def _document(self, record: Record, text_hash: str, names: set[str]) -> Document:
        name = record.id[:MAX_NAME_LENGTH]
        if not name or name in names:
            name = f"{name}-{text_hash[:12]}"
        if name != record.id:
            renamed = Message(f"its name is taken or too long, so it is {name}", f"名称重复或过长，已改为 {name}")
            self.report.note(record.place, renamed)
        names.add(name)
        is_gold = self._is_gold(record)
        split = self._options.split or split_by_hash(text_hash, self._evaluation_sizes[is_gold])
        for sort in {False, is_gold} if split == Split.EVALUATION else ():
            self._evaluation_sizes[sort] += 1
        return Document(
            project_id=self._project.id,
            batch_id=self.batch.id,
            name=name,
            text=record.text,
            text_hash=text_hash,
            split=split,
            details=record.details,
        )

    def _works(self, record: Record, document: Document) -> list[Work]:
        work = Work(document=document, batch_id=self.batch.id, layers=record.layers, items=record.items)
        if record.is_predicted or self._options.labels_as == "suggestions":
            if document.split == Split.EVALUATION:
                self.report.leave_out(FOR_EVALUATION)
                return []
            self.suggested += 1
            return [work]
        for item in record.items:
            item["origin"] = "imported"
        work.revision, work.finished_at = 1, None if self._drafter else timezone.now()
        self.gold, self.drafts = self.gold + (not self._drafter), self.drafts + bool(self._drafter)
        return [work]

    def _make_gold(self, documents: QuerySet[Document]) -> None:
        own_work = Work.objects.filter(document=OuterRef("id"), batch=self.batch).values("id")
        documents.update(gold=Subquery(own_work), **UNCLAIMED)

    def _left_as_it_is(self, document: Document) -> Message:
        if self._options.split in (None, document.split):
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
            while ids := list(rows.values_list("id", flat=True)[:ROWS_PER_STEP]):
                with transaction.atomic():
                    rows.filter(id__in=ids).only("id").delete()
        batch.delete()
