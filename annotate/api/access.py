"""Sign-in and membership, which every view inherits."""

import threading
from collections.abc import Collection
from contextlib import nullcontext
from typing import Any, cast

from django.db import connection
from django.http import Http404, HttpRequest, HttpResponseBase
from rest_framework import views
from rest_framework.request import Request

from annotate import selectors
from annotate.errors import ForbiddenError
from annotate.models import Document, Project, Role, User
from annotate.models.projects import REVIEWING_ROLES
from annotate.services import audit
from eventx.messages import Message

ONLY_MANAGERS = Message("Only the project's managers can do this.", "只有项目管理员可以执行此操作。")
ONLY_REVIEWERS = Message(
    "Only the project's reviewers and managers can do this.", "只有审核员和项目管理员可以执行此操作。"
)


class SignedInView(views.APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)


class MemberView(SignedInView):
    """To anyone else, the project does not exist."""

    roles: Collection[str] = Role.values
    project: Project
    role: str

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not (found := selectors.project_and_role(kwargs["project_id"], self.user)):
            raise Http404("No Project matches the given query.")
        self.project, self.role = found
        if self.role not in self.roles:
            raise ForbiddenError(ONLY_REVIEWERS if Role.REVIEWER in self.roles else ONLY_MANAGERS)

    def record(self, en: str, zh: str) -> None:
        audit.record(self.project, self.user, Message(en, zh))

    def document(self) -> Document:
        if not (document := selectors.published_document.first(self.project, self.kwargs["document_id"])):
            raise Http404("No Document matches the given query.")
        document.project = self.project
        return document


class EditorView(MemberView):
    """For the brief writes that annotators make all day."""

    # SQLite takes one writer at a time. Threads that found it busy would sleep, and wake later than they need to.
    _turn = threading.Lock()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with self._turn if request.method == "POST" and connection.vendor == "sqlite" else nullcontext():
            return super().dispatch(request, *args, **kwargs)


class ReviewerView(MemberView):
    roles = REVIEWING_ROLES


class ManagerView(MemberView):
    roles = (Role.MANAGER,)


def require_admin(user: User) -> None:
    if not user.is_superuser:
        raise ForbiddenError(Message("Only an admin of the site can do this.", "只有站点管理员可以执行此操作。"))
