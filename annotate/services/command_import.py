"""An import that runs in the caller's process, for the command line."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.jobs.importing import import_paths
from annotate.jobs.queueing import cancel, release_silent
from annotate.jobs.running import run_attempt
from annotate.models import Job, Project
from annotate.services import audit
from annotate.services.files import describe_import
from annotate.services.projects import create_project
from eventx.formats.archives import file_name
from eventx.messages import Message, Progress

WAITING = Message("Waiting for another import into this project", "正在等待本项目的另一次导入")


def import_now(*, name: str, paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Job:
    """Creates the project if need be, and takes it back if the import fails."""
    existing = Project.objects.filter(name=name, deleted_at=None).first()
    project = existing or create_project(name=name)
    names = [file_name(Path(path.name)) for path in paths]
    parameters: dict[str, object] = {
        "is_command": True,
        "files": names,
        "options": options.model_dump(mode="json"),
    }
    new_job = partial(Job, project=project, kind=Job.Kind.IMPORT, queue=Job.Queue.FILES, parameters=parameters)
    while not (attempt := Attempt.start(new_job(), progress)):
        progress(WAITING, 0, 0)
        time.sleep(1)
        release_silent()
    audit.record(project, None, describe_import(names))
    try:
        run_attempt(attempt, partial(import_paths, paths=paths))
    finally:
        cancel(attempt.job)  # does nothing unless the import was interrupted
        attempt.job.refresh_from_db()
        if not existing and not project.batches.filter(is_published=True).exists():
            project.delete()
    return attempt.job
