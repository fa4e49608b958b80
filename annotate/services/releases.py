"""Starting the jobs that make and export releases."""

from django.db import transaction

from annotate.errors import ConflictError
from annotate.jobs.queueing import enqueue
from annotate.models import Job, Project, Release, User
from annotate.services.files import require_gold
from eventx.formats.contexts import WriteOptions
from eventx.messages import Message


@transaction.atomic
def start_release(*, project: Project, by: User, name: str, notes: str = "") -> Job:
    require_free_name(project, name)
    require_gold(project)
    return enqueue(project, Job.Kind.RELEASE, Job.Queue.FILES, {"name": name, "notes": notes}, by, merge=True)


@transaction.atomic
def start_packing(*, release: Release, by: User, format_name: str, options: WriteOptions) -> Job:
    parameters = {
        "release": release.id,
        "name": release.name,
        "format": format_name,
        "options": options.model_dump(mode="json"),
    }
    return enqueue(release.project, Job.Kind.PACK, Job.Queue.FILES, parameters, by, merge=True)


def describe_download(release: Release, format_name: str) -> Message:
    return Message(
        f"Exported the release {release.name} as {format_name}", f"按 {format_name} 格式导出了发布版本 {release.name}"
    )


def require_free_name(project: Project, name: str) -> None:
    if project.releases.filter(name=name).exists():
        raise ConflictError(Message(f"There is already a release called {name}.", f"已有名为“{name}”的发布版本。"))
