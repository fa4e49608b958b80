"""Starting jobs that change many documents."""

from django.db import transaction

from annotate import selectors
from annotate.bulk_actions import Action, BulkAction
from annotate.errors import ConflictError
from annotate.jobs.queueing import enqueue
from annotate.models import Job, Project, User
from annotate.services import audit
from eventx.messages import EventXError, Message

MOST_UNINDEXED = 1000  # that a relabelling reads for itself
BEGAN: dict[Action, Message] = {
    "assign": Message("Began to assign documents", "开始批量分配文档"),
    "unassign": Message("Began to free documents", "开始批量取消分配"),
    "reopen": Message("Began to reopen documents", "开始批量重新打开文档"),
    "archive": Message("Began to archive documents", "开始批量归档文档"),
    "restore": Message("Began to restore documents", "开始批量恢复文档"),
    "relabel": Message("Began to relabel", "开始批量改标签"),
}


@transaction.atomic
def start_bulk(*, project: Project, by: User, wanted: BulkAction) -> Job:
    check_bulk(project, wanted)
    audit.record(project, by, BEGAN[wanted.action] + audit.details(wanted.search.model_dump(exclude_defaults=True)))
    return enqueue(project, Job.Kind.BULK, Job.Queue.FILES, {"wanted": wanted.model_dump()}, by)


def check_bulk(project: Project, wanted: BulkAction) -> None:
    members(project, wanted.people)
    if wanted.action == "assign" and not wanted.people:
        raise EventXError(Message("Choose whom to assign them to.", "请选择要分配给谁。"))
    if wanted.action == "relabel":
        schema, kind = project.schema(), wanted.search.label.partition(":")[0]
        old, new = schema.by_key(wanted.search.label), schema.by_key(f"{kind}:{wanted.new_label}")
        if not (old and new) or old == new or new.id != wanted.new_label:
            raise EventXError(
                Message(
                    "Search for one label, and choose another of its kind.",
                    "请先按一个标签搜索，再选择同类的另一个标签。",
                )
            )
        if selectors.gold(project).filter(is_indexed=False).count() > MOST_UNINDEXED:
            raise ConflictError(
                Message("The gold is still being indexed. Try again shortly.", "金标仍在建立索引，请稍后再试。")
            )


@transaction.atomic
def start_undoing(*, job: Job, by: User) -> Job:
    if not job.can_be_undone:
        raise ConflictError(Message("This job has nothing to undo.", "此任务没有可撤销的内容。"))
    parameters = {"undo": job.id}
    return enqueue(job.project, Job.Kind.BULK, Job.Queue.FILES, parameters, by, merge=True)


def start_settling(*, project: Project, without: User | None = None) -> None:
    """Applies the rule for gold again to all that is on its way, after freeing the claims of someone who has left."""
    enqueue(project, Job.Kind.BULK, Job.Queue.FILES, {"settle": True, "without": without and without.id}, merge=True)


def members(project: Project, names: list[str]) -> list[User]:
    found = {user.username: user for user in User.objects.filter(username__in=names)}
    for name in names:
        if name not in found or not selectors.role_in(project, found[name]):
            raise EventXError(Message(f"{name} is not a member of this project.", f"{name} 不是本项目的成员。"))
    return [found[name] for name in dict.fromkeys(names)]
