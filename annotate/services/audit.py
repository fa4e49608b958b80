"""Who did what."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import AuditEntry, Document, Project, User
from annotate.prepared import Prepared, Slot
from eventx.messages import Message

ONE_SITTING = timedelta(minutes=10)
FIELD_NAMES = {
    "reviews": Message("review every document", "每篇都审核"),
    "is_by_assignment": Message("only assigned documents", "只标注分配的文档"),
    "overlap_percent": Message("% for several people", "多人标注比例（%）"),
    "overlap_people": Message("people for each", "每篇人数"),
    "claim_hours": Message("hours before a claim lapses", "领取失效小时数"),
    "with_unlabelled": Message("with unlabelled documents", "含未标注文档"),
    "split": Message("split", "划分"),
    "since": Message("finished since", "完成日期不早于"),
    "label": Message("label", "标签"),
    "words": Message("labelled words", "被标注的词"),
    "state": Message("state", "状态"),
    "meta_key": Message("metadata key", "元数据字段"),
    "meta_value": Message("metadata value", "元数据取值"),
    **dict.fromkeys(("search", "text"), Message("text", "文字")),
    **dict.fromkeys(("annotator", "person"), Message("person", "成员")),
}
YES_OR_NO = {True: Message("yes", "是"), False: Message("no", "否")}


def details(fields: Mapping[str, object]) -> Message:
    """In brackets, to follow what was done."""
    said = [
        FIELD_NAMES[name]
        + Message(": ", "：")
        + (YES_OR_NO[own] if isinstance(own, bool) else Message.verbatim(str(own)))
        for name, own in fields.items()
    ]
    en, zh = "; ".join(own.en for own in said), "；".join(own.zh for own in said)
    return Message(f" ({en})", f"（{zh}）") if said else Message("", "")


def record(project: Project, by: User | None, what: Message) -> None:
    project.audit.create(user=by, what=asdict(what))


def record_on(document: Document, by: User, what: Message, *, is_routine: bool = False) -> None:
    """A run of edits by one person is one entry."""
    last = _last_entry.first(document)
    if not (last and (last.user_id, last.what) == (by.id, asdict(what)) and last.at > timezone.now() - ONE_SITTING):
        AuditEntry.objects.create(
            document=document, project_id=document.project_id, user=by, what=asdict(what), is_routine=is_routine
        )


@Prepared
def _last_entry(document: Slot) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(document=document).order_by("-id")[:1]
