"""A site of its own for a benchmark, with Chromium signed in to it."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from secrets import token_urlsafe
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from eventx.document import Document
from eventx.items import flatten
from eventx.schema import Schema
from eventx.splits import Split
from eventx_site.startup import set_up
from modeling import load_model
from modeling.manifest import read_manifest

EVENTX = [sys.executable, "-P", "-m", "eventx_site"]
USERNAME, PASSWORD = "lead", token_urlsafe()


class Serving(NamedTuple):
    address: str
    process_id: int


@contextmanager
def empty_home(**servers: str) -> Iterator[Path]:
    """With the embedded database, whatever the environment names, unless `servers` has the settings of others."""
    with TemporaryDirectory() as home:
        os.environ["EVENTX_HOME"] = home
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "EVENTX_STORAGE"):
            os.environ.pop(name, None)
        os.environ.update(servers)
        set_up()
        from annotate.models import User  # the tables need `set_up` first

        User.objects.create_superuser(USERNAME, password=PASSWORD)
        yield Path(home)


def add_project(name: str, schema: Schema, documents: Sequence[Document], model: Path | None = None) -> int:
    """Imports the documents, and has the model pre-annotate those with no labels. Nothing retrains. Returns its id."""

    from annotate.models import Retraining, User
    from annotate.services.projects import create_project

    user = User.objects.get(username=USERNAME)
    project = create_project(name=name, schema=schema, by=user)
    project.retraining = Retraining.OFF
    project.save()
    if model:
        make_live(project.id, model)
    add_documents(project.id, documents, Split.TRAIN)
    return project.id


def make_live(project: int, model: Path) -> None:
    from annotate.jobs.learning.stored_models import store_model
    from annotate.models import ModelVersion, Project

    loaded = load_model(model)
    fields = {"name": read_manifest(model).model, "layers": loaded.layers, "folder": store_model(loaded)[0]}
    version = ModelVersion.objects.create(project_id=project, number=1, trained_on=0, **fields)
    Project.objects.filter(id=project).update(live_model=version)


def add_documents(project: int, documents: Sequence[Document], split: Split) -> None:
    from django.core.files.base import ContentFile

    from annotate.import_options import ImportOptions
    from annotate.models import Project, User
    from annotate.services.files import start_import, store_upload

    file = ContentFile("".join(own.model_dump_json() + "\n" for own in documents).encode(), name="documents.jsonl")
    upload = store_upload(project=Project.objects.get(id=project), files=[file])
    start_import(upload=upload, by=User.objects.get(username=USERNAME), options=ImportOptions(split=split))
    run_jobs()


def add_annotators(project: int, count: int) -> list[str]:
    """Returns their tokens."""
    from annotate.models import Role, User
    from annotate.services.accounts import create_token

    people = [User.objects.create_user(token_urlsafe(8)) for _ in range(count)]
    for person in people:
        person.memberships.create(project_id=project, role=Role.ANNOTATOR)
    return [create_token(user=person, name="benchmark") for person in people]


def run_jobs() -> None:
    """In this process, until none waits."""
    from annotate.jobs.running import run_job
    from annotate.models import Job

    while job := Job.objects.filter(state=Job.State.QUEUED).first():
        run_job(job.id)
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise SystemExit(f"{failed.summary} {failed.report}")


def add_suggestions(project: int, documents: Sequence[Document]) -> None:
    """Their labels become the suggestions for the project's documents of the same names."""
    from annotate.models import Document as Stored
    from annotate.models import Suggestion

    for document in documents:
        items = [item.model_dump() | {"confidence": 0.9} for item in flatten(document)]
        Suggestion.objects.create(document=Stored.objects.get(project=project, name=document.id), items=items)


@contextmanager
def serving(*, with_workers: bool = False) -> Iterator[Serving]:
    command = [*EVENTX, "serve", "--port", "0", "--workers" if with_workers else "--no-workers"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Serving(re.findall(r"http://127.0.0.1:\d+", process.stdout.readline())[0], process.pid)
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


def new_page(browser: Browser) -> Page:
    return browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-US").new_page()


def sign_in(page: Page, address: str) -> None:
    page.goto(address)
    page.get_by_label("User name").fill(USERNAME)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").wait_for()
