"""Changing a project's schema. Stored work keeps its ids, so nothing is rewritten."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from django.db import transaction
from django.db.models import Q, TextField
from django.db.models.functions import Cast
from pydantic_core import to_json

from annotate import selectors
from annotate.errors import ConflictError
from annotate.models import Document, Job, Project, Suggestion
from annotate.models.learning import IMPORTED
from annotate.services.bulk import start_settling
from annotate.services.indexing import start_indexing
from annotate.services.learning import start_retraining, start_suggesting
from eventx.items import ItemFields, Kind
from eventx.messages import EventXError, Message
from eventx.relabelling import Relabelling
from eventx.schema import Schema, Usage, describe_misuse, usage_tuples
from eventx.schema_editing import combine, merge_attributes, merge_labels, narrowed, schema_faults, tidy
from eventx.schema_inference import attribute_usages

WORKS_PER_STEP = 200
ENOUGH_TO_REFUSE = 10_000
STALE = Message(
    "The schema has been changed from elsewhere meanwhile. Reload the page to see it.",
    "标注体系刚刚在别处被修改，请刷新页面查看。",
)


def change_schema(
    *,
    project: Project,
    schema: Schema,
    based_on: int,
    merges: Sequence[tuple[Kind, str, str]] = (),
    attribute_merges: Sequence[tuple[int, int]] = (),
) -> None:
    """Merges come after the other changes. What people's work uses cannot be deleted or forbidden, only merged."""
    old, edited = project.schema(), tidy(schema)
    new = reduce(lambda own, merge: merge_labels(own, *merge), merges, merge_attributes(edited, attribute_merges))
    if fault := next(schema_faults(new), None):
        raise EventXError(fault)
    if losses := _losses(
        project, old, new, narrowed(old, edited) | {edited.attributes[own].id for own, _ in attribute_merges}
    ):
        raise EventXError(_refusal(losses))
    _store(project, new, based_on)


def add_to_schema(*, project: Project, other: Schema) -> None:
    based_on = project.schema_versions.latest("id").id
    combined = combine(project.schema(), other)
    if fault := next(schema_faults(combined), None):
        raise EventXError(fault)
    _store(project, combined, based_on)


@transaction.atomic
def _store(project: Project, schema: Schema, based_on: int) -> None:
    project = Project.objects.select_for_update(no_key=True).get(id=project.id)
    if project.schema_versions.latest("id").id != based_on:
        raise ConflictError(STALE)
    if project.jobs.filter(kind=Job.Kind.IMPORT, state=Job.State.RUNNING).exists():
        raise ConflictError(
            Message("An import is running. Save again when it has ended.", "正在导入，请在导入结束后再保存。")
        )
    is_restructured = schema.structure() != project.schema().structure()
    if Relabelling.of_merges(schema) != project.merges:
        labelled = project.documents.filter(Q(was_gold=True) | Q(wanted__isnull=False))
        Document.objects.filter(id__in=selectors.locking(labelled).values("id")).update(is_indexed=False)
        start_settling(project=project)
        start_indexing(project=project)
    project.schema_versions.create(definition=schema.model_dump())
    if is_restructured and project.live_model_id:
        start_retraining(project=project)
        start_suggesting(project=project)


def _losses(project: Project, old: Schema, new: Schema, suspects: set[str]) -> Counter[Message]:
    """How many items of gold, drafts and imported suggestions each thing that `new` forbids would strand."""
    losses: Counter[Message] = Counter()
    before, after, verdicts = Relabelling.of_merges(old), Relabelling.of_merges(new), dict[object, Message | None]()
    for items in _works_naming(project, suspects):
        was, will_be = before(items), after(items)
        for pair in zip(usage_tuples(was), usage_tuples(will_be), strict=True):
            if pair not in verdicts:
                is_lost = old.allows(Usage(*pair[0])) and not new.allows(Usage(*pair[1]))
                verdicts[pair] = _named_misuse(old, new, Usage(*pair[1])) if is_lost else None
            losses.update(filter(None, [verdicts[pair]]))
        for first, second in zip(attribute_usages(was), attribute_usages(will_be), strict=True):
            if _offers(old, *first) and not _offers(new, *second):
                losses[
                    Message(
                        f"{first[0]} could no longer have {first[1]} = {first[2]}",
                        f"{first[0]} 将不能再有属性 {first[1]} = {first[2]}",
                    )
                ] += 1
        if losses.total() >= ENOUGH_TO_REFUSE:
            break
    return losses


def _works_naming(project: Project, ids: set[str]) -> Iterator[list[ItemFields]]:
    if not ids:
        return
    names_one = reduce(or_, (Q(written__contains=to_json(id).decode()) for id in ids))
    works = project.works.all()
    suggestions = Suggestion.objects.filter(document__project=project, document__gold=None, lineup=IMPORTED)
    for table in (works, suggestions):
        rows, last = table.alias(written=Cast("items", TextField())).filter(names_one).order_by("pk"), 0
        while page := list(rows.filter(pk__gt=last).values_list("pk", "items")[:WORKS_PER_STEP]):
            last = page[-1][0]
            yield from (items for _, items in page)


def _offers(schema: Schema, label: str, attribute: str, value: str) -> bool:
    return any(attribute == own.id and label in own.labels and value in own.values for own in schema.attributes)


def _named_misuse(old: Schema, new: Schema, usage: Usage) -> Message | None:
    """A link to a deleted label is counted with that label."""
    if (label := old.label(usage.kind, usage.label)) and not new.knows(usage):
        return Message(f"“{label.name.en}” would be deleted", f"“{label.name.zh}”将被删除")
    spans = {own.id for own in (*new.mention_types, *new.event_types)}
    return (
        describe_misuse(new, usage) if spans.issuperset(filter(None, (usage.source_type, usage.target_type))) else None
    )


def _refusal(losses: Counter[Message]) -> Message:
    least = Message("at least ", "至少 ") if losses.total() >= ENOUGH_TO_REFUSE else Message("", "")
    refusal = Message("Not saved, since annotations would be lost: ", "未保存，否则会丢失标注：")
    for cause, count in losses.most_common(5):
        refusal += cause + Message(f" (uses: {least.en}{count:,}); ", f"（已使用 {least.zh}{count:,} 处）；")
    return refusal + Message(
        "merge it into another, or change those annotations first.", "请将其合并到另一个，或先修改这些标注。"
    )
