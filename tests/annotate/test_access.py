import re

import pytest
from rest_framework.test import APIClient

from annotate.api import urls
from annotate.models import Job, User
from annotate.services.projects import create_project
from tests.corpora import QUAKE

OPEN_TO_ALL = ("session", "first-admin")
OF_A_DOCUMENT = ("", "/revisions", "/finish", "/suggestions", "/tags", "/comments", "/comments/1")
OPEN_TO_ANNOTATORS = ("", "/documents", "/next", *(f"/documents/1{part}" for part in OF_A_DOCUMENT))
CREDENTIALS = {"username": "first", "password": "correct-horse-7"}


def endpoints(patterns=urls.urlpatterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub("<.*?>", "1", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from endpoints(pattern.url_patterns, route)
        else:
            view = pattern.callback.view_class
            yield from (
                (method, route) for method in ("get", "post", "put", "patch", "delete") if hasattr(view, method)
            )


IN_PROJECT = [
    (method, route.removeprefix("projects/1")) for method, route in endpoints() if route.startswith("projects/1")
]


@pytest.mark.parametrize(("method", "route"), [endpoint for endpoint in endpoints() if endpoint[1] not in OPEN_TO_ALL])
def test_every_endpoint_needs_sign_in(db, client_of, method, route):
    assert getattr(client_of(None), method)(f"/api/{route}").status_code == 401


@pytest.mark.parametrize(("method", "route"), IN_PROJECT)
def test_a_project_does_not_exist_for_the_manager_of_another(project, client_of, method, route):
    create_project(name="other", by=(stranger := User.objects.create_user("stranger")))
    response = getattr(client_of(stranger), method)(f"/api/projects/{project.id}{route}")
    assert (response.status_code, response.json()) == (404, {"detail": "No Project matches the given query."})


@pytest.mark.parametrize(
    ("method", "route"), [endpoint for endpoint in IN_PROJECT if endpoint[1] not in OPEN_TO_ANNOTATORS]
)
def test_an_annotator_cannot_manage(project, annotator, client_of, method, route):
    assert getattr(client_of(annotator), method)(f"/api/projects/{project.id}{route}").status_code == 403


def test_ids_of_another_project_lead_nowhere(project, manager, import_documents, client_of):
    job = import_documents(QUAKE, into=(other := create_project(name="other")))
    Job.objects.update(output="exports/any")
    for route in (f"documents/{other.documents.get().id}", f"jobs/{job.id}/report", f"jobs/{job.id}/output"):
        assert client_of(manager).get(f"/api/projects/{project.id}/{route}").status_code == 404


def test_an_annotator_sees_no_one_elses_labels(project, annotator, import_documents, client_of):
    import_documents(QUAKE)
    client, documents = client_of(annotator), f"/api/projects/{project.id}/documents"
    assert client.get(documents, {"state": "gold"}).json()["rows"] == []
    document = f"{documents}/{project.documents.get().id}"
    assert client.get(document).status_code == client.get(f"{document}/revisions").status_code == 403
    assert client.post(f"{document}/comments", {"text": "hello"}).status_code == 403
    assert client.post(f"{document}/suggestions").status_code == 403


def test_only_the_first_visit_creates_an_admin(db, client_of):
    assert client_of(None).post("/api/first-admin", CREDENTIALS).json()["user"]["is_admin"]
    assert client_of(None).post("/api/first-admin", CREDENTIALS | {"username": "second"}).status_code == 409


def test_another_site_cannot_create_the_first_admin(db):
    assert APIClient(enforce_csrf_checks=True).post("/api/first-admin", CREDENTIALS, format="json").status_code == 403


def test_a_weak_password_is_refused_in_the_browsers_language(db, client_of):
    response = client_of(None).post(
        "/api/first-admin", CREDENTIALS | {"password": "12345678"}, HTTP_ACCEPT_LANGUAGE="zh-CN"
    )
    assert "密码" in response.json()["detail"]
    assert not User.objects.exists()


def test_adding_a_member_never_changes_an_existing_password(project, manager, annotator, client_of):
    body = {"username": annotator.username, "password": "correct-horse-7", "role": "annotator"}
    assert (
        "already has an account"
        in client_of(manager).post(f"/api/projects/{project.id}/members", body).json()["detail"]
    )


def test_a_removed_member_loses_the_project_and_their_claim(project, manager, annotator, import_documents, client_of):
    import_documents({"id": "d", "text": "地震"})
    client_of(annotator).post(f"/api/projects/{project.id}/next")
    client_of(manager).delete(f"/api/projects/{project.id}/members/{annotator.memberships.get().id}")
    assert client_of(annotator).get("/api/projects").json() == []
    assert project.documents.get().claimed_by is None
