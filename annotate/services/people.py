"""A project's members and invitations."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotate import selectors
from annotate.errors import ForbiddenError
from annotate.models import Invitation, Membership, Project, Role, User
from annotate.services import audit
from annotate.services.accounts import SPENT_LINK, create_user, hash_secret
from annotate.services.bulk import start_settling
from eventx.messages import EventXError, Message

ROLE_NAMES: dict[str, Message] = {
    Role.MANAGER: Message("manager", "项目管理员"),
    Role.REVIEWER: Message("reviewer", "审核员"),
    Role.ANNOTATOR: Message("annotator", "标注员"),
}


@transaction.atomic
def add_member(*, project: Project, by: User, username: str, password: str, role: str) -> Membership:
    """With a password, this makes a new account. Without one, it adds an existing account or changes its role."""
    user = User.objects.filter(username=User.normalize_username(username)).first()
    if user and password:
        raise EventXError(
            Message(
                f"{username} already has an account. Leave the password empty to add them.",
                f"{username} 已有账号，密码留空即可加入。",
            )
        )
    if not user and not password:
        raise EventXError(
            Message(
                f"{username} has no account yet. Give a password to make one.",
                f"{username} 还没有账号，请填写密码以创建。",
            )
        )
    if not user and not by.is_superuser:
        raise ForbiddenError(Message("Only an admin of the site can make accounts.", "只有站点管理员可以创建账号。"))
    member = user or create_user(username, password)
    if existing := project.memberships.filter(user=member).first():
        change_member(membership=existing, by=by, role=role)
        return existing
    name = ROLE_NAMES[role]
    audit.record(project, by, Message(f"Added {member} as {name.en}", f"添加 {member} 为{name.zh}"))
    return project.memberships.create(user=member, role=role)


@transaction.atomic
def change_member(*, membership: Membership, by: User, role: str | None = None, tests_left: int | None = None) -> None:
    project, member = membership.project, membership.user
    if role and role != membership.role:
        _keep_a_manager(membership, by)
        membership.role, membership.tests_left, name = role, 0, ROLE_NAMES[role]
        audit.record(project, by, Message(f"Made {member} {name.en}", f"将 {member} 设为{name.zh}"))
    if tests_left is not None:
        if tests_left and selectors.role_in(project, member) != Role.ANNOTATOR:
            raise EventXError(
                Message(f"{member} can see the gold, so it is no test.", f"{member} 可以查看金标，无法用于测试。")
            )
        membership.tests_left = tests_left
        audit.record(project, by, Message(f"Set {member} {tests_left} tests", f"为 {member} 安排 {tests_left} 篇测试"))
    if not membership.tests_left:
        project.claims.filter(user=member, is_test=True, touched_at=None).delete()
    membership.save()


@transaction.atomic
def remove_member(*, membership: Membership, by: User) -> None:
    """Their work stays, what they had claimed goes back to the queue, and their invitations are void."""
    project, member = membership.project, membership.user
    _keep_a_manager(membership, by)
    membership.delete()
    start_settling(project=project, without=member)
    audit.record(project, by, Message(f"Removed {member}", f"移除了 {member}"))


@transaction.atomic
def invite(*, project: Project, by: User, role: str, days: int) -> str:
    secret, ends_at, name = secrets.token_urlsafe(), timezone.now() + timedelta(days=days), ROLE_NAMES[role]
    audit.record(project, by, Message(f"Made an invitation as {name.en}", f"创建了{name.zh}的邀请链接"))
    project.invitations.create(role=role, secret_hash=hash_secret(secret), created_by=by, ends_at=ends_at)
    return secret


def invitation_for(secret: str) -> Invitation:
    """It is only as good as its maker's role still is."""
    usable = Invitation.objects.filter(ends_at__gt=timezone.now(), project__deleted_at=None)
    invitation = usable.filter(secret_hash=hash_secret(secret)).first()
    if not invitation or selectors.role_in(invitation.project, invitation.created_by) != Role.MANAGER:
        raise EventXError(SPENT_LINK)
    return invitation


@transaction.atomic
def join(*, secret: str, user: User | None, username: str = "", password: str = "") -> tuple[User, Project]:
    """As the person who is signed in, or else with a new account. A member who follows the link does not use it up."""
    invitation = invitation_for(secret)
    project, name = invitation.project, ROLE_NAMES[invitation.role]
    if user and selectors.role_in(project, user):
        return user, project
    if not Invitation.objects.filter(id=invitation.id).delete()[0]:
        raise EventXError(SPENT_LINK)
    member = user or create_user(username, password)
    project.memberships.create(user=member, role=invitation.role)
    by = invitation.created_by
    audit.record(project, member, Message(f"Joined as {name.en}, invited by {by}", f"受 {by} 邀请，作为{name.zh}加入"))
    return member, project


def _keep_a_manager(membership: Membership, by: User) -> None:
    others = membership.project.memberships.filter(role=Role.MANAGER).exclude(id=membership.id)
    if membership.role == Role.MANAGER and not by.is_superuser and not others.exists():
        raise EventXError(Message("Make someone else a manager first.", "请先将其他人设为管理员。"))
