import re

import pytest
from django.db import transaction
from rest_framework.test import APIClient

from annotate.api import urls
from annotate.models import Job, Role, User
from annotate.services.accounts import first_admin_secret
from annotate.services.projects import create_project
from tests.corpora import QUAKE

OPEN_TO_ALL = ("session", "first-admin", "invitation", "join", "reset")
FOR_ADMINS = [
    ("post", "projects"),
    ("get", "users"),
    ("get", "operations"),
    ("post", "users/1/reset"),
    ("post", "projects/1/models/1/projects"),
]
OF_A_DOCUMENT = ("", "/revisions", "/finish", "/suggestions", "/tags", "/comments", "/comments/1")
FOR_ANNOTATORS = ("", "/my-work", "/next", "/head-tail", *(f"/documents/1{part}" for part in OF_A_DOCUMENT))
FOR_REVIEWERS = (
    "/documents",
    "/documents/1/return",
    "/search",
    "/consistency",
    "/dashboard",
    "/agreement",
    "/agreement/examples",
)
CREDENTIALS = {"username": "first", "password": "correct-horse-7", "secret": first_admin_secret()}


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


def refusal(role, method, route):
    """Whatever is not listed as open to others is for managers, so a new endpoint must be thought about."""
    if route in OPEN_TO_ALL or role == "admin":
        return None
    if role == "signed out":
        return 401
    in_project = route.removeprefix("projects/1")
    if in_project != route and role in ("stranger", "manager of another"):
        return 404
    allowed = {"annotator": FOR_ANNOTATORS, "reviewer": FOR_ANNOTATORS + FOR_REVIEWERS}.get(role, [in_project])
    return 403 if (method, route) in FOR_ADMINS or (in_project != route and in_project not in allowed) else None


@pytest.mark.parametrize(
    "role", ["signed out", "stranger", "manager of another", "annotator", "reviewer", "manager", "admin"]
)
def test_every_endpoint_lets_in_exactly_those_that_it_should(project, import_documents, client_of, role):
    import_documents({"id": "d", "text": "地震"})
    user = None if role == "signed out" else User.objects.create_user("someone", is_superuser=role == "admin")
    create_project(name="other", by=user if role == "manager of another" else None)
    if role in Role.values:
        project.memberships.create(user=user, role=role)
    client, wrong = client_of(user), []
    for method, route in endpoints():
        url = route.replace("projects/1", f"projects/{project.id}", 1).replace(
            "documents/1", f"documents/{project.documents.get().id}"
        )
        if route == "openapi.json" and user:
            continue  # it takes seconds, and scripts/lint makes it
        with transaction.atomic():
            response = getattr(client_of(user) if route == "session" else client, method)(f"/api/{url}")
            transaction.set_rollback(True)
        is_hidden = response.status_code == 404 and "No Project" in response.json()["detail"] and "deleted" not in route
        status = response.status_code if is_hidden or response.status_code in (401, 403) else None
        if status != refusal(role, method, route):
            wrong.append((method, route, response.status_code))
    assert wrong == []


def test_only_its_managers_can_see_or_restore_a_deleted_project(project, lead, member):
    reviewer = member("zhao", "reviewer").client
    lead.post("deletion", name="news")
    assert reviewer.get("/api/deleted-projects").json() == []
    assert reviewer.post(f"/api/deleted-projects/{project.id}/restore").status_code == 404


def test_ids_of_another_project_lead_nowhere(project, manager, import_documents, client_of):
    job = import_documents(QUAKE, into=(other := create_project(name="other")))
    Job.objects.update(output="exports/any")
    for route in (f"documents/{other.documents.get().id}", f"jobs/{job.id}/report", f"jobs/{job.id}/output"):
        assert client_of(manager).get(f"/api/projects/{project.id}/{route}").status_code == 404


def test_an_annotator_sees_no_one_elses_labels(project, annotator, import_documents, client_of):
    import_documents(QUAKE)
    client, documents = client_of(annotator), f"/api/projects/{project.id}/documents"
    document = f"{documents}/{project.documents.get().id}"
    assert client.get(document).status_code == client.get(f"{document}/revisions").status_code == 403
    assert client.post(f"{document}/comments", {"text": "hello"}).status_code == 403
    assert client.post(f"{document}/suggestions").status_code == 403
    assert client.post(f"{document}/revisions", {"based_on": 0, "change": {}}).status_code == 403
    assert client.post(f"/api/projects/{project.id}/next", {"review": True}).status_code == 403


def test_only_whoever_has_the_printed_code_creates_an_admin_and_only_once(db, client_of):
    assert client_of(None).post("/api/first-admin", CREDENTIALS | {"secret": "guess"}).status_code == 403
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


def test_a_removed_member_loses_the_project_and_their_claim(
    project, manager, annotator, import_documents, client_of, run_jobs
):
    import_documents({"id": "d", "text": "地震"})
    client_of(annotator).post(f"/api/projects/{project.id}/next")
    client_of(manager).delete(f"/api/projects/{project.id}/members/{annotator.memberships.get().id}")
    assert client_of(annotator).get("/api/projects").json() == []
    run_jobs()
    assert client_of(manager).post(f"/api/projects/{project.id}/next").json()["document"]
