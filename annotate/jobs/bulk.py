"""Change many documents, in short transactions. Each also stores how far the job is, so a second attempt goes on."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotate import selectors
from annotate.bulk_actions import STAGES_FOR, Action, BulkAction
from annotate.jobs.attempt import Attempt
from annotate.models import Claim, Document, Hold, Job, Stage, User
from annotate.services import audit, claims, gold
from annotate.services.bulk import members
from annotate.services.indexing import start_indexing
from annotate.services.learning import start_retraining
from annotate.services.relabelling import relabel, undo_relabelling
from annotate.services.review import reopen
from eventx.messages import Message

CHANGING = Message("Changing documents", "正在修改文档")
DOCUMENTS_PER_STEP = 25
DONE: dict[Action, Message] = {
    "assign": Message("Documents assigned", "已分配文档"),
    "unassign": Message("Documents freed", "已取消分配的文档"),
    "reopen": Message("Documents reopened", "已重新打开文档"),
    "archive": Message("Documents archived", "已归档文档"),
    "restore": Message("Documents restored", "已恢复文档"),
    "relabel": Message("Items relabelled", "已改标签的标注"),
}


class Plan(NamedTuple):
    documents: QuerySet[Document]
    change: Callable[[Document, int], tuple[int, int]]  # from it and the count so far: things changed, and left
    done: Message
    most: int | None = None


def change_documents(attempt: Attempt) -> None:
    job, project = attempt.job, attempt.project
    plan = _settling(job) if "settle" in job.parameters else _undoing(job) if "undo" in job.parameters else _wanted(job)
    so_far = Counter[str](job.result or {})
    ids = list(plan.documents.filter(id__gt=so_far["last"]).order_by("id").values_list("id", flat=True))
    total = plan.most or so_far["documents"] + len(ids)
    for start in range(0, len(ids), DOCUMENTS_PER_STEP):
        if plan.most and so_far["changed"] >= plan.most:
            break
        attempt.progress(CHANGING, so_far["changed" if plan.most else "documents"], total)
        with attempt.writing():
            for document in selectors.locking(project.documents.filter(id__in=ids[start : start + DOCUMENTS_PER_STEP])):
                if plan.most and so_far["changed"] >= plan.most:
                    break
                changed, left = plan.change(document, so_far["changed"])
                so_far.update(documents=1, changed=changed, left=left)
                so_far["last"] = document.id
            Job.objects.filter(id=job.id).update(result=dict(so_far))
            start_indexing(project=project)
    summary = plan.done + Message(f": {so_far['changed']:,}.", f"：{so_far['changed']:,}。")
    if left := so_far["left"]:
        summary += Message(f" Left as they were: {left:,}.", f"保持不变：{left:,}。")
    with attempt.writing():
        attempt.end(Job.State.DONE, summary)
        if job.created_by:
            audit.record(project, job.created_by, summary)
        if so_far["changed"] and project.live_model_id:
            start_retraining(project=project)


def _wanted(job: Job) -> Plan:
    project, wanted = job.project, BulkAction.model_validate(job.parameters["wanted"])
    people, schema = members(project, wanted.people), project.schema()

    def change(document: Document, number: int) -> tuple[int, int]:
        in_turn = people[number % len(people) :] + people[: number % len(people)] if people else []
        if document.stage not in STAGES_FOR[wanted.action]:
            return 0, 1
        match wanted.action:
            case "relabel":
                return relabel(document, wanted, schema, job)
            case "assign":
                is_done = _assign(document, in_turn, wanted)
            case "reopen":
                is_done = reopen(document, job.created_by, in_turn[0] if in_turn else None)
            case "unassign":
                is_done = _unassign(document, people)
            case "archive" | "restore":
                is_done = _shelve(document, is_archived=wanted.action == "archive")
        return is_done, not is_done

    detail = f"{wanted.search.label} → {wanted.new_label}" if wanted.action == "relabel" else ", ".join(wanted.people)
    done = DONE[wanted.action] + Message(f" ({detail})", f"（{detail}）") if detail else DONE[wanted.action]
    return Plan(wanted.documents(project), change, done, wanted.most)


def _assign(document: Document, in_turn: list[User], wanted: BulkAction) -> bool:
    """Shared out, it goes to as many as it still needs."""
    placed = {work.annotator_id for work in claims.handed_in(document)}
    holding = (own for own in document.all_claims() if (claims.is_assignment(own) if wanted.to_each else own.is_live))
    placed.update(claim.user_id for claim in holding)
    able = [user for user in in_turn if user.id not in placed]
    chosen = able if wanted.to_each else able[: max(claims.people_wanted(document) - len(placed), 1)]
    for user in chosen:
        claims.assign(document, user, timedelta(wanted.days) if wanted.days else None)
    return bool(chosen)


def _unassign(document: Document, people: list[User]) -> bool:
    ids = {user.id for user in people}
    freed = [own.id for own in document.all_claims() if own.is_live and (not ids or own.user_id in ids)]
    if freed:
        claims.lapse(Claim.objects.filter(id__in=freed))
        gold.settle(document)
    return bool(freed)


def _shelve(document: Document, *, is_archived: bool) -> bool:
    """Gold comes back as gold, whatever the workflow has become. Assignments wait."""
    document.stage = Stage.ARCHIVED if is_archived else Stage.GOLD if document.gold_id else Stage.UNFINISHED
    document.is_indexed, document.free_at = False, None
    document.save(update_fields=["stage", "is_indexed", "free_at"])
    claims.lapse(document.claims.exclude(hold=Hold.ASSIGNED))
    if document.stage == Stage.UNFINISHED:
        gold.settle(document)
    return True


def _undoing(job: Job) -> Plan:
    project, schema = job.project, job.project.schema()
    undone = project.jobs.get(id=job.parameters["undo"])
    searched = undone.parameters["wanted"]["search"]["label"]
    label = old.id if (old := schema.by_key(searched)) else searched.partition(":")[2]

    def change(document: Document, number: int) -> tuple[int, int]:
        revision = undone.revisions.get(work__document=document)
        counts = undo_relabelling(document, revision, label, schema, job)
        undone.revisions.filter(id=revision.id).update(bulk=None)
        return counts

    documents = project.documents.filter(id__in=undone.revisions.values("work__document"))
    return Plan(documents, change, Message(f"Items given {searched} back", f"已改回 {searched} 的标注"))


def _settling(job: Job) -> Plan:
    project, leaver = job.project, job.parameters["without"]
    if leaver and project.memberships.filter(user=leaver).exists():
        leaver = None
    held = project.claims.filter(user=leaver) if leaver else project.claims.exclude(hold=Hold.LOOKING)
    is_on_its_way = Q(stage=Stage.REVIEW) | Q(is_part_done=True)

    def change(document: Document, number: int) -> tuple[int, int]:
        document.claims.filter(user=leaver or 0).delete()
        if document.stage in (Stage.UNFINISHED, Stage.REVIEW):
            document.wanted = document.wanted if document.was_gold or leaver else None
            gold.settle(document)
        return 1, 0

    documents = selectors.published(project).filter(
        Q(id__in=held.values("document")) | (Q() if leaver else is_on_its_way)
    )
    return Plan(documents, change, Message("Documents brought up to date", "已更新文档"))
