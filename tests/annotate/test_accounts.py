from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.models import Invitation, Token, User

NEWCOMER = {"username": "new", "password": "correct-horse-7"}


def test_an_invitation_lets_one_person_in_with_its_role(lead, project, client_of):
    link, client = lead.post("invitations", role="reviewer"), client_of(None)
    assert link["secret"] not in str(Invitation.objects.values().get())
    assert client.post("/api/invitation", link).json() == {"project": "news", "role": "reviewer", "invited_by": "lead"}
    assert client.post("/api/join", link | NEWCOMER | {"password": "123"}).status_code == 400
    assert lead.client.post("/api/join", link).json() == client.post("/api/join", link | NEWCOMER).json()
    assert client.get(f"/api/projects/{project.id}").json()["role"] == "reviewer"
    assert client_of(None).post("/api/join", link | NEWCOMER | {"username": "second"}).status_code == 400


@pytest.mark.parametrize("end", ["expired", "withdrawn", "its maker has left"])
def test_an_invitation_stops_working(lead, member, client_of, end):
    other = member("other", "manager")
    link = other.post("invitations", role="manager")
    if end == "expired":
        Invitation.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    else:
        lead.do(
            "delete",
            f"invitations/{Invitation.objects.get().id}"
            if end == "withdrawn"
            else f"members/{other.user.memberships.get().id}",
        )
    assert "expired" in client_of(None).post("/api/join", link | NEWCOMER).json()["detail"]


def test_the_last_manager_cannot_step_down(lead):
    assert lead.ask("patch", f"members/{lead.user.memberships.get().id}", {"role": "annotator"}).status_code == 400


def test_a_token_works_until_it_is_revoked_and_cannot_make_others(lead, client_of):
    secret, program = lead.client.post("/api/tokens", {"name": "script"}).json()["secret"], client_of(None)
    program.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
    assert secret not in str(Token.objects.values().get())
    assert program.get("/api/projects").json()[0]["name"] == "news"
    assert program.post("/api/tokens", {"name": "more"}).status_code == 401
    lead.client.delete(f"/api/tokens/{Token.objects.get().id}")
    assert program.get("/api/projects").status_code == 401


def test_a_new_password_signs_the_person_out_elsewhere(db, client_of):
    user = User.objects.create_user(**NEWCOMER)
    here, elsewhere = client_of(user), client_of(user)
    assert here.post("/api/password", {"old": "wrong", "new": "another-horse-8"}).status_code == 400
    here.post("/api/password", {"old": NEWCOMER["password"], "new": "another-horse-8"})
    assert [own.get("/api/projects").status_code for own in (here, elsewhere)] == [200, 401]


def test_an_admins_reset_link_works_once_and_revokes_tokens(lead, client_of):
    lead.client.post("/api/tokens", {"name": "script"})
    link = client_of(User.objects.create_superuser("admin")).post(f"/api/users/{lead.user.id}/reset").json()
    answers = [client_of(None).post("/api/reset", link | {"password": "another-horse-8"}) for _ in range(2)]
    assert [own.status_code for own in answers] == [200, 400]
    assert (Token.objects.count(), User.objects.get(username="lead").check_password("another-horse-8")) == (0, True)
