import pytest
from rest_framework.test import APIClient
from rest_framework.throttling import SimpleRateThrottle

from annotate.models import User
from tests.real_site import PASSWORD


@pytest.fixture
def sign_in(db):
    for name in ("wang", "li"):
        User.objects.create_user(name, password=PASSWORD)

    def attempt(password, username="wang", **request):
        body = {"username": username, "password": password}
        return APIClient().post("/api/session", body, format="json", **request)

    return attempt


def test_ten_wrong_passwords_shut_that_address_out_of_that_account_for_a_quarter_of_an_hour(sign_in, monkeypatch):
    assert {sign_in("guess", "wang" + " " * number).status_code for number in range(10)} == {400}
    refused = sign_in(PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert (refused.status_code, refused.json()["detail"]) == (429, "Too many tries. Try again in 15 min.")
    assert sign_in(PASSWORD, "li").status_code == sign_in(PASSWORD, REMOTE_ADDR="192.0.2.2").status_code == 200
    later = SimpleRateThrottle.timer() + 15 * 60
    monkeypatch.setattr(SimpleRateThrottle, "timer", staticmethod(lambda: later))
    assert sign_in(PASSWORD).status_code == 200


def test_right_passwords_do_not_add_up(sign_in):
    assert {sign_in(PASSWORD).status_code for _ in range(12)} == {200}


def test_one_address_cannot_try_a_password_on_account_after_account(sign_in):
    assert [sign_in("guess", f"user{number}").status_code for number in range(121)][-2:] == [400, 429]


@pytest.mark.parametrize(
    ("path", "limit", "said"),
    [
        ("session", 64 * 1024, "64 KB"),
        ("projects/1/bulk", 20 * 1024**2, "20 MB"),
        ("projects/1/imports", 1024**3, "1 GB"),
    ],
)
def test_a_request_over_its_limit_is_refused_before_it_is_read(path, limit, said):
    response = APIClient().generic("POST", f"/api/{path}", CONTENT_LENGTH=limit + 1, HTTP_ACCEPT_LANGUAGE="zh-CN")
    assert (response.status_code, response.json()["detail"]) == (413, f"请求超过 {said} 的上限。")


@pytest.mark.parametrize("path", ["/", "/static/index.html", "/api/session", "/api/nothing"])
def test_every_answer_has_the_content_policy_and_an_id(db, path):
    response = APIClient().get(path, HTTP_X_REQUEST_ID="two\nlines of log")
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert response["X-Request-ID"].isalnum()


def test_a_signed_in_write_needs_the_csrf_token(project, manager):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(manager)
    assert client.post(f"/api/projects/{project.id}/next").status_code == 403


def test_only_an_admin_reads_the_metrics(manager, client_of):
    assert client_of(manager).get("/metrics").status_code == 403
    assert b"eventx_queue_waiting" in client_of(User.objects.create_superuser("admin")).get("/metrics").content
