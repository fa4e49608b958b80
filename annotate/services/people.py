"""Accounts and membership."""

from django.contrib.auth.password_validation import validate_password
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Membership, Project, User
from annotate.models.documents import UNCLAIMED
from eventx.messages import EventXError, Message


def needs_first_admin() -> bool:
    return not User.objects.exists()


@transaction.atomic
def create_first_admin(*, username: str, password: str) -> User:
    # There is no row of our own to lock yet, and two first visits must not both become admins.
    ContentType.objects.select_for_update().get(id=ContentType.objects.get_for_model(User).id)
    if not needs_first_admin():
        raise ConflictError(Message("This site already has an admin. Sign in.", "本站已有管理员，请登录。"))
    return _create_user(username, password, is_superuser=True)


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
    member = user or _create_user(username, password)
    return Membership.objects.update_or_create(project=project, user=member, defaults={"role": role})[0]


@transaction.atomic
def remove_member(*, membership: Membership) -> None:
    """Their work stays, and what they had claimed goes back to the queue."""
    membership.project.documents.filter(claimed_by=membership.user).update(**UNCLAIMED)
    membership.delete()


def _create_user(username: str, password: str, *, is_superuser: bool = False) -> User:
    user = User(username=username, is_superuser=is_superuser)
    user.set_password(password)
    user.full_clean()
    validate_password(password, user)
    user.save()
    return user
