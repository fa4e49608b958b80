"""Making, setting up and deleting projects."""

from importlib.resources import files

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from annotate.errors import ConflictError
from annotate.import_options import ImportOptions
from annotate.jobs.queueing import ACTIVE, cancel
from annotate.models import Membership, Project, Role, User
from annotate.models.projects import DELETED_KEPT_FOR, MAX_NAME_LENGTH
from annotate.services import audit
from annotate.services.bulk import start_settling
from annotate.services.files import start_import, store_upload
from annotate.services.indexing import start_indexing
from eventx.messages import EventXError, Message
from eventx.schema import Schema, load_preset
from eventx.splits import Split


@transaction.atomic
def create_project(*, name: str, schema: Schema | None = None, by: User | None = None) -> Project:
    """Without a schema, the first labelled import decides it."""
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise EventXError(
            Message(
                f"A project's name has 1 to {MAX_NAME_LENGTH} characters.",
                f"项目名称应为 1 到 {MAX_NAME_LENGTH} 个字符。",
            )
        )
    if same := Project.objects.filter(name=name).first():
        deleted = Message(" It is deleted, and can still be restored.", "它已被删除，但仍可恢复。")
        taken = Message(f"There is already a project called {name}.", f"已有名为“{name}”的项目。")
        raise ConflictError(taken + deleted if same.deleted_at else taken)
    project = Project.objects.create(name=name)
    project.schema_versions.create(definition=(schema or Schema()).model_dump())
    audit.record(project, by, Message("Created the project", "创建了项目"))
    if by:
        Membership.objects.create(project=project, user=by, role=Role.MANAGER)
    return project


@transaction.atomic
def create_sample_project(*, name: str, by: User) -> Project:
    project = create_project(name=name, schema=load_preset("cec"), by=by)
    reports = ContentFile(files("annotate").joinpath("sample", "reports.jsonl").read_bytes(), name="reports.jsonl")
    start_import(upload=store_upload(project=project, files=[reports]), by=by, options=ImportOptions(split=Split.TRAIN))
    return project


@transaction.atomic
def set_workflow(*, project: Project, by: User, **settings: object) -> None:
    """Gold stays gold. Documents that are on their way go by the new settings."""
    if changed := {key: value for key, value in settings.items() if getattr(project, key) != value}:
        Project.objects.filter(id=project.id).update(**changed)
        start_settling(project=project)
        audit.record(project, by, Message("Changed the workflow", "修改了工作流程") + audit.details(changed))


@transaction.atomic
def delete_project(*, project: Project, by: User, name: str) -> None:
    """It only hides it. `jobs.purging` erases it once it has been deleted for long enough."""
    if name.strip() != project.name.strip():
        raise EventXError(Message("That is not the project's name.", "输入的不是项目名称。"))
    Project.objects.filter(id=project.id).update(deleted_at=timezone.now())
    for job in project.jobs.filter(state__in=ACTIVE):
        cancel(job)
    audit.record(project, by, Message("Deleted the project", "删除了项目"))


@transaction.atomic
def restore_project(*, project: Project, by: User) -> None:
    if not Project.objects.filter(id=project.id, deleted_at__gt=timezone.now() - DELETED_KEPT_FOR).update(
        deleted_at=None
    ):
        raise ConflictError(Message("It is too late to restore this project.", "已超过期限，无法恢复此项目。"))
    start_indexing(project=project)
    audit.record(project, by, Message("Restored the project", "恢复了项目"))
