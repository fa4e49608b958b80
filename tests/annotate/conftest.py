from dataclasses import replace

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from pydantic import model_validator
from rest_framework.test import APIClient

from annotate.import_options import ImportOptions
from annotate.jobs.running import run_job
from annotate.models import Job, Membership, Role, User
from annotate.services.files import start_import, store_upload
from annotate.services.projects import create_project
from eventx.schema import load_preset
from eventx_site.celery import declare_queues
from modeling.registry import MODELS
from modeling.settings import JOINT_DEFAULTS, HeadSettings
from tests.annotate.team import Member
from tests.corpora import as_jsonl


class HastySettings(HeadSettings):
    @model_validator(mode="before")
    @classmethod
    def _few_steps(cls, values):
        return {"min_steps": 20} | values


@pytest.fixture(scope="session", autouse=True)
def _broker():
    declare_queues()


@pytest.fixture(autouse=True)
def _no_earlier_tries():
    cache.clear()


@pytest.fixture
def manager(db):
    return User.objects.create_user("lead")


@pytest.fixture
def project(manager):
    return create_project(name="news", schema=load_preset("cec"), by=manager)


@pytest.fixture
def new_annotator(project):
    def add(name):
        return Membership.objects.create(project=project, user=User.objects.create_user(name), role=Role.ANNOTATOR).user

    return add


@pytest.fixture
def annotator(new_annotator):
    return new_annotator("wang")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = APIClient()
        client.default_format = "json"
        if user:
            client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def run_jobs(db):
    """Does a worker's part in this process, until no job waits."""

    def run():
        while job := Job.objects.filter(state="queued").order_by("id").first():
            run_job(job.id)

    return run


@pytest.fixture
def upload(project, manager):
    def start(*documents, into=project, name="news.jsonl", **options):
        file = SimpleUploadedFile(name, as_jsonl(*documents).encode())
        return start_import(
            upload=store_upload(project=into, files=[file]), by=manager, options=ImportOptions(**options)
        )

    return start


@pytest.fixture
def import_documents(upload):
    def run(*documents, **options):
        job = upload(*documents, **options)
        run_job(job.id)
        job.refresh_from_db()
        return job

    return run


@pytest.fixture
def tiny_models(tiny_encoder, monkeypatch):
    """They train in a moment, unless a test asks for more steps."""
    monkeypatch.setenv("EVENTX_ENCODER", tiny_encoder)
    monkeypatch.setitem(MODELS, "quick", replace(MODELS["quick"], settings=HastySettings))
    monkeypatch.setitem(JOINT_DEFAULTS, "epochs", 1)
    monkeypatch.setitem(JOINT_DEFAULTS, "min_steps", 6)


@pytest.fixture
def member(project, client_of):
    def add(name, role=Role.ANNOTATOR):
        user = User.objects.create_user(name)
        project.memberships.create(user=user, role=role)
        return Member(client_of(user), project, user)

    return add


@pytest.fixture
def lead(project, manager, client_of):
    """The manager of a project in which no model learns."""
    own = Member(client_of(manager), project, manager)
    own.do("patch", "learning", {"retraining": "off", "strategy": "in-order"})
    return own


@pytest.fixture
def bulk(lead, run_jobs):
    def run(action, **more):
        job = lead.post("bulk", wanted={"action": action, **more})
        run_jobs()
        return lead.get(f"jobs/{job['id']}")

    return run
