"""Giving items of the gold another label, and taking that back."""

from annotate.bulk_actions import BulkAction
from annotate.models import Document, Job, Revision, Work
from annotate.services import revisions
from eventx.changes import Change
from eventx.items import ITEMS, ItemFields
from eventx.schema import Schema, usages


def relabelled(items: list[ItemFields], chosen: list[ItemFields], label: str, schema: Schema) -> list[ItemFields]:
    """Those of the chosen that can have the label, with it. It must allow their links, and repeat no other item."""
    by_id: dict[str | None, ItemFields] = {item["id"]: item for item in items}
    claims, changed = {_claim(item) for item in items}, []
    for old in chosen:
        new = by_id[old["id"]] = old | {"type": label}
        links = [
            own
            for own in by_id.values()
            if "source" in own and old["id"] in (own["id"], own["source"], own.get("target"))
        ]
        ends = (by_id[end] for link in links for end in (link["source"], link.get("target")) if end)
        is_repeat = _claim(new) in claims and ("start" in new or "target" in new)
        if not is_repeat and all(map(schema.allows, usages([new, *links, *ends]))):
            changed.append(new)
        else:
            by_id[old["id"]] = old
    return changed


def relabel(document: Document, wanted: BulkAction, schema: Schema, job: Job) -> tuple[int, int]:
    """How many items it changed, and how many it could not. The caller has locked the row."""
    assert document.gold
    items = document.gold.current_items(document.project.merges)
    chosen = wanted.search.items(document.text, items)
    changed = relabelled(items, chosen, wanted.new_label, schema)
    _save(document, document.gold, changed, job, bulk=job)
    return len(changed), len(chosen) - len(changed)


def undo_relabelling(document: Document, revision: Revision, label: str, schema: Schema, job: Job) -> tuple[int, int]:
    """An item that has been given yet another label since, or deleted, stays so."""
    merges, work = document.project.merges, document.gold
    if not work:
        return 0, len(revision.change["put"])
    put, items = {item["id"]: item["type"] for item in merges(revision.change["put"])}, work.current_items(merges)
    changed = relabelled(items, [item for item in items if put.get(item["id"]) == item["type"]], label, schema)
    _save(document, work, changed, job)
    return len(changed), len(put) - len(changed)


def _save(document: Document, work: Work, changed: list[ItemFields], job: Job, bulk: Job | None = None) -> None:
    if changed:
        revisions.append(document, work, Change(put=ITEMS.validate_python(changed)), job.created_by, bulk=bulk)
        Document.objects.filter(id=document.id).update(is_indexed=False)


def _claim(item: ItemFields) -> tuple[object, ...]:
    return tuple(map(item.get, ("kind", "type", "start", "end", "source", "target")))
