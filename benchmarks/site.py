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

from playwright.sync_api import Browser, Page, sync_playwright

from eventx.document import Document
from eventx.items import flatten
from eventx.schema import Schema
from eventx_site.startup import set_up
from modeling import load_model
from modeling.manifest import read_manifest

EVENTX = [sys.executable, "-P", "-m", "eventx_site"]
USERNAME, PASSWORD = "lead", token_urlsafe()


@contextmanager
def empty_home() -> Iterator[Path]:
    """With the embedded database, whatever the environment names."""
    with TemporaryDirectory() as home:
        os.environ["EVENTX_HOME"] = home
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        set_up()
        from annotate.models import User  # the tables need `set_up` first

        User.objects.create_superuser(USERNAME, password=PASSWORD)
        yield Path(home)


def add_project(name: str, schema: Schema, documents: Sequence[Document], model: Path | None = None) -> int:
    """Imports the documents, and has the model pre-annotate those with no labels. Returns the project's id."""
    from django.core.files.base import ContentFile

    from annotate.jobs.running import run_job
    from annotate.jobs.stored_models import store_model
    from annotate.models import Job, Split, User
    from annotate.services.files import start_import
    from annotate.services.projects import create_project

    user = User.objects.get()
    project = create_project(name=name, by=user)
    project.schema_versions.create(definition=schema.model_dump())
    if model:
        project.live_model = project.model_versions.create(
            number=1,
            name=read_manifest(model).model,
            folder=store_model(load_model(model)),
            trained_on=0,
            evaluated_on=0,
            scores={},
        )
        project.save()
    lines = "".join(document.model_dump_json() + "\n" for document in documents)
    start_import(
        project=project, by=user, uploads=[ContentFile(lines.encode(), name="documents.jsonl")], split=Split.TRAIN
    )
    while job := Job.objects.filter(state=Job.State.QUEUED).first():
        run_job(job.id)
    if failed := Job.objects.filter(state=Job.State.FAILED).first():
        raise SystemExit(f"{failed.summary} {failed.report}")
    return project.id


def add_suggestions(project: int, documents: Sequence[Document]) -> None:
    """Their labels become the suggestions for the project's documents of the same names."""
    from annotate.models import Document as Stored
    from annotate.models import ModelVersion, Suggestion

    model = ModelVersion.objects.create(project_id=project, number=1, trained_on=0, evaluated_on=0, scores={})
    for document in documents:
        items = [item.model_dump() | {"confidence": 0.9} for item in flatten(document)]
        Suggestion.objects.create(
            document=Stored.objects.get(project=project, name=document.id), model=model, items=items
        )


@contextmanager
def serving() -> Iterator[str]:
    """Gives the address. There are no workers, so no retraining changes the suggestions."""
    command = [*EVENTX, "serve", "--port", "0", "--no-workers"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield re.findall(r"http://127.0.0.1:\d+", process.stdout.readline())[0]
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
