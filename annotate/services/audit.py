"""Who did what."""

from dataclasses import asdict
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import AuditEntry, Document, Project, User
from annotate.prepared import Prepared, Slot
from eventx.messages import Message

ONE_SITTING = timedelta(minutes=10)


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
