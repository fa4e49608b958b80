"""Making projects."""

from importlib.resources import files

from django.core.files.base import ContentFile
from django.db import transaction

from annotate.errors import ConflictError
from annotate.import_options import ImportOptions
from annotate.models import Membership, Project, Role, User
from annotate.models.projects import MAX_NAME_LENGTH
from annotate.services.files import start_import, store_upload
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
    if Project.objects.filter(name=name).exists():
        raise ConflictError(Message(f"There is already a project called {name}.", f"已有名为“{name}”的项目。"))
    project = Project.objects.create(name=name)
    project.schema_versions.create(definition=(schema or Schema()).model_dump())
    if by:
        Membership.objects.create(project=project, user=by, role=Role.MANAGER)
    return project


@transaction.atomic
def create_sample_project(*, name: str, by: User) -> Project:
    project = create_project(name=name, schema=load_preset("cec"), by=by)
    reports = ContentFile(files("annotate").joinpath("sample", "reports.jsonl").read_bytes(), name="reports.jsonl")
    start_import(upload=store_upload(project=project, files=[reports]), by=by, options=ImportOptions(split=Split.TRAIN))
    return project
