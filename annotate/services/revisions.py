"""Appending to a work."""

from typing import Any

from annotate.models import Document, Revision, User, Work
from eventx.changes import Annotation, Change
from eventx.document import Layer
from eventx.items import LAYER_OF, as_fields


def append(document: Document, work: Work, change: Change, author: User | None, **fields: Any) -> Revision:
    """The caller has locked the document's row."""
    if first := work.unwritten_revision(document.text_version):
        first.save()
    annotation = work.annotation(document.project.merges).after(change)
    work.revision, work.items, work.rejected = (
        work.revision + 1,
        as_fields(annotation.items),
        sorted(annotation.rejected),
    )
    touched = {LAYER_OF[item.kind] for item in change.put}
    work.layers = [layer for layer in Layer if layer in work.layers or layer in touched]
    work.save()
    stored = {key: own for key, own in change.model_dump().items() if own}
    fields.setdefault("text_version", document.text_version)
    return Revision.objects.create(work=work, number=work.revision, author=author, change=stored, **fields)


def replace(document: Document, work: Work, wanted: Annotation, author: User | None) -> None:
    """What it had stays in its history."""
    append(document, work, work.annotation(document.project.merges).change_to(wanted), author)
