"""Accounts, passwords and API tokens."""

import hashlib
import secrets

from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from annotate.errors import ConflictError, ForbiddenError
from annotate.models import Token, User
from annotate.prepared import Prepared, Slot
from eventx.messages import EventXError, Message

TOKEN_PREFIX = "evx_"
SPENT_LINK = Message(
    "This link has expired or has been used. Ask for a new one.", "此链接已过期或已被使用，请索取新的链接。"
)


def needs_first_admin() -> bool:
    return not User.objects.exists()


def first_admin_secret() -> str:
    """The site prints it at its start, so only whoever started it knows it."""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:24]


@transaction.atomic
def create_first_admin(*, secret: str, username: str, password: str) -> User:
    if not constant_time_compare(secret.rpartition("#")[2], first_admin_secret()):
        raise ForbiddenError(
            Message(
                "That is not the setup code. Open the address that EventX printed when it started.",
                "设置码不正确。请打开 EventX 启动时显示的地址。",
            )
        )
    # There is no row of our own to lock yet, and two first visits must not both become admins.
    ContentType.objects.select_for_update().get(id=ContentType.objects.get_for_model(User).id)
    if not needs_first_admin():
        raise ConflictError(Message("This site already has an admin. Sign in.", "本站已有管理员，请登录。"))
    return create_user(username, password, is_superuser=True)


def create_user(username: str, password: str, *, is_superuser: bool = False) -> User:
    user = User(username=username, is_superuser=is_superuser)
    user.set_password(password)
    user.full_clean()
    validate_password(password, user)
    user.save()
    return user


def change_password(*, user: User, old: str, new: str) -> None:
    if not user.check_password(old):
        raise EventXError(Message("The current password is wrong.", "当前密码不正确。"))
    _set_password(user, new)


def reset_secret(user: User) -> str:
    """For a link that an admin hands over. It stops working once the person has signed in."""
    return f"{user.id}.{default_token_generator.make_token(user)}"


def user_to_reset(secret: str) -> User:
    id, _, token = secret.partition(".")
    user = User.objects.filter(id=int(id)).first() if id.isascii() and id.isdigit() and len(id) < 18 else None
    if not user or not default_token_generator.check_token(user, token):
        raise EventXError(SPENT_LINK)
    return user


@transaction.atomic
def reset_password(*, secret: str, password: str) -> User:
    """Whoever had the old one may have made tokens with it, so those go too."""
    user = user_to_reset(secret)
    _set_password(user, password)
    user.tokens.all().delete()
    return user


def create_token(*, user: User, name: str) -> str:
    secret = TOKEN_PREFIX + secrets.token_urlsafe()
    user.tokens.create(name=name, secret_hash=hash_secret(secret))
    return secret


def user_of_token(secret: str) -> User | None:
    token = _token.first(hash_secret(secret))
    if token and token.used_on != (today := timezone.now().date()):
        Token.objects.filter(id=token.id).update(used_on=today)
    return token.user if token else None


@Prepared
def _token(secret_hash: Slot) -> QuerySet[Token]:
    return Token.objects.filter(secret_hash=secret_hash, user__is_active=True).select_related("user")


def hash_secret(secret: str) -> str:
    """They are too random to guess, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _set_password(user: User, password: str) -> None:
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
