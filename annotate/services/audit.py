"""Who did what."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from annotate.models import Document, Project, User
from eventx.messages import Message

ONE_SITTING = timedelta(minutes=10)


def record(project: Project, by: User | None, what: Message) -> None:
    project.audit.create(user=by, what=asdict(what))


def record_on(document: Document, by: User, what: Message, *, is_routine: bool = False) -> None:
    """A run of edits by one person is one entry."""
    last = document.audit.order_by("id").last()
    if not (last and (last.user_id, last.what) == (by.id, asdict(what)) and last.at > timezone.now() - ONE_SITTING):
        document.audit.create(project_id=document.project_id, user=by, what=asdict(what), is_routine=is_routine)
