"""Write an import's rows in short transactions, so that annotators keep saving on SQLite too."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from django.db import transaction
from django.db.models import Case, OuterRef, QuerySet, Subquery, Value, When
from django.utils import timezone
from pydantic_core import to_json

from annotate import selectors
from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.jobs.inserting import insert_rows
from annotate.models import Batch, Claim, Document, Hold, Stage, Work
from annotate.models.fields import EncodedJson
from annotate.services import claims
from annotate.services.claims import UNTIL_DONE
from annotate.services.files import drafter
from eventx.formats.record import Record
from eventx.formats.report import Report
from eventx.messages import Message
from eventx.splits import Split, hash_text, split_by_hash

MAX_NAME_LENGTH = 280
ROWS_PER_STEP = 200

OVERTAKEN = Message("drafts of documents that their annotator began meanwhile", "标注员在此期间已开始标注的文档的草稿")
OTHER_DETAILS = Message("the metadata of texts that the project already had", "项目中已有正文的元数据")
SINCE_FIXED = Message(
    "as it was before a typo was fixed; it was left as it is", "但那是改正错字之前的正文；该文档保持不变"
)
FOR_EVALUATION = Message("suggestions for documents of the evaluation set", "评测集文档的建议")


Row = dict[str, Any]


class Arrival(NamedTuple):
    """A record whose items are encoded at once, which is quicker and smaller than holding a step's worth of them."""

    record: Record
    text_hash: str
    items: EncodedJson

    @classmethod
    def of(cls, record: Record) -> Self:
        items, record.items = EncodedJson(to_json(record.items).decode()), []
        return cls(record, hash_text(record.text), items)


class BatchWriter:
    """Until the batch is published, its works on documents that were there before belong to nobody, and are no gold."""

    def __init__(self, attempt: Attempt, report: Report, options: ImportOptions) -> None:
        self._attempt, self._project, self._options, self.report = attempt, attempt.project, options, report
        self._drafter, self._earlier_wordings = (
            drafter(self._project, options),
            selectors.earlier_wordings(self._project),
        )
        with attempt.writing():
            self.batch = Batch.objects.create(project=self._project)
        evaluation = self._project.documents.filter(split=Split.EVALUATION)
        # Gold has a cap of its own, or a large raw pool would leave it no share.
        self._evaluation_sizes = {False: evaluation.count(), True: evaluation.filter(gold__isnull=False).count()}
        self.read = self.added = self.gold = self.drafts = self.suggested = self.duplicates = 0

    def write(self, arrivals: Sequence[Arrival]) -> None:
        stored = self._project.documents
        rows = stored.filter(text_hash__in=[own.text_hash for own in arrivals])
        known: dict[str, Row] = {
            row["text_hash"]: dict(row) for row in rows.values("id", "name", "text_hash", "split", "gold", "details")
        }
        wanted_names = [own.record.id[:MAX_NAME_LENGTH] for own in arrivals]
        names = set(stored.filter(name__in=wanted_names).values_list("name", flat=True))
        labelled, documents, works = self._labelled_among(list(known.values())), [], {}
        for record, text_hash, items in arrivals:
            if text_hash not in known and (name := self._earlier_wordings.get(text_hash)):
                self.duplicates += 1
                self._note_same_text(record, {"name": name}, SINCE_FIXED)
                continue
            if is_new := text_hash not in known:
                known[text_hash] = self._document(record, text_hash, names)
                documents.append(known[text_hash])
            document = known[text_hash]
            self.report.leave_out(OTHER_DETAILS, bool(record.details) and record.details != document["details"])
            if record.layers and text_hash not in labelled:
                labelled.add(text_hash)
                if work := self._work(record, document):
                    annotator = self._drafter.id if self._drafter and is_new and work["revision"] else None
                    works[text_hash] = work | {
                        "project_id": self._project.id,
                        "annotator_id": annotator,
                        "batch_id": self.batch.id,
                        "layers": record.layers,
                        "items": items,
                    }
                if not is_new:
                    self._note_same_text(record, document, Message("which got its labels", "已将标注赋予该文档"))
            elif not is_new:
                self.duplicates += 1
                self._note_same_text(record, document, self._left_as_it_is(document))
        with self._attempt.writing():
            insert_rows(Document, documents)
            ids = dict(rows.values_list("text_hash", "id"))
            insert_rows(Work, [work | {"document_id": ids[text_hash]} for text_hash, work in works.items()])
            finished = [ids[text_hash] for text_hash, work in works.items() if work["finished_at"]]
            self._make_gold(Document.objects.filter(id__in=finished, batch=self.batch))
            self._assign(
                Document.objects.filter(id__in=[ids[key] for key, work in works.items() if work["annotator_id"]])
            )
        self.read, self.added = self.read + len(arrivals), self.added + len(documents)

    def publish(self) -> None:
        split, works = self._options.split, self.batch.works
        were_waiting = Document.objects.filter(
            gold=None, id__in=works.filter(finished_at__isnull=False).values("document")
        )
        list(selectors.locking(were_waiting).values_list("id"))  # before their claims, as a save does
        if split:  # a model may have learned from one that was gold before
            were_waiting.filter(was_gold=False).update(split=split)
        self._make_gold(were_waiting)
        if split == Split.EVALUATION or self.batch.documents.filter(split=Split.EVALUATION).exists():
            self._project.documents.filter(copies_evaluation=False).update(copies_evaluation=None)
        if self._drafter:
            drafts = works.filter(annotator=None, revision=1)
            overtaken = drafts.filter(document__works__annotator=self._drafter).delete()[0]
            self.report.leave_out(OVERTAKEN, overtaken)
            self.drafts -= overtaken
            self._assign(Document.objects.filter(id__in=drafts.values("document")))
            drafts.update(annotator=self._drafter)
        Batch.objects.filter(id=self.batch.id).update(is_published=True)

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

    def _labelled_among(self, documents: list[Row]) -> set[str]:
        """The hashes of those that are to get no more labels."""
        works = Work.objects.filter(document__in=[own["id"] for own in documents])
        taken = works.filter(batch=self.batch) | works.filter(annotator=self._drafter or 0)
        return {own["text_hash"] for own in documents if own["gold"]}.union(
            taken.values_list("document__text_hash", flat=True)
        )

    def _is_gold(self, record: Record) -> bool:
        return bool(record.layers) and self._options.labels_as == "gold" and not record.is_predicted

    def _document(self, record: Record, text_hash: str, names: set[str]) -> Row:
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
        own = {"name": name, "text": record.text, "text_hash": text_hash, "split": split, "details": record.details}
        return {"project_id": self._project.id, "batch_id": self.batch.id, **own}

    def _work(self, record: Record, document: Row) -> Row | None:
        if self._is_gold(record):
            self.gold += 1
            return {"revision": 1, "finished_at": timezone.now()}
        if self._drafter and not record.is_predicted:
            self.drafts += 1
            return {"revision": 1, "finished_at": None}
        if document["split"] == Split.EVALUATION:
            self.report.leave_out(FOR_EVALUATION)
            return None
        self.suggested += 1
        return {"revision": 0, "finished_at": None}

    def _make_gold(self, documents: QuerySet[Document]) -> None:
        own_work = Work.objects.filter(document=OuterRef("id"), batch=self.batch).values("id")
        stage = Case(When(stage=Stage.ARCHIVED, then="stage"), default=Value(Stage.GOLD))
        claims.lapse(Claim.objects.filter(document__in=documents))
        unset = dict.fromkeys(("is_indexed", "is_part_done", "is_disputed"), False)
        documents.update(gold=Subquery(own_work), stage=stage, was_gold=True, free_at=None, **unset)

    def _assign(self, documents: QuerySet[Document]) -> None:
        if not self._drafter:
            return
        free, ends_at = (
            documents.filter(stage=Stage.UNFINISHED).exclude(selectors.is_claimed()),
            timezone.now() + UNTIL_DONE,
        )
        Claim.objects.filter(document__in=free, user=self._drafter).delete()
        fields = {"project": self._project, "user": self._drafter, "hold": Hold.ASSIGNED, "ends_at": ends_at}
        Claim.objects.bulk_create(Claim(document_id=id, **fields) for id in free.values_list("id", flat=True))
        free.update(free_at=ends_at)

    def _left_as_it_is(self, document: Row) -> Message:
        if self._options.split in (None, document["split"]):
            return Message("which was left as it is", "该文档保持不变")
        return Message(f"which stays in the {document['split']} split", f"该文档仍属于 {document['split']} 划分")

    def _note_same_text(self, record: Record, document: Row, outcome: Message) -> None:
        same = Message(f"the text is that of {document['name']}, ", f"正文与 {document['name']} 相同，")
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
