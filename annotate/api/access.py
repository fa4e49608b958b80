"""Sign-in and membership, which every view inherits."""

from typing import Any, cast

from django.shortcuts import get_object_or_404
from rest_framework import views
from rest_framework.request import Request

from annotate import selectors
from annotate.errors import ForbiddenError
from annotate.models import Document, Project, Role, User
from eventx.messages import Message


class SignedInView(views.APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)


class MemberView(SignedInView):
    """To anyone else, the project does not exist."""

    project: Project
    role: str | None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = get_object_or_404(selectors.projects_of(self.user), id=kwargs["project_id"])
        self.role = selectors.role_in(self.project, self.user)


class DocumentMemberView(MemberView):
    def document(self) -> Document:
        return get_object_or_404(selectors.documents(self.project), id=self.kwargs["document_id"])


class ManagerView(MemberView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.role != Role.MANAGER:
            raise ForbiddenError(Message("Only the project's managers can do this.", "只有项目管理员可以执行此操作。"))


def require_admin(user: User) -> None:
    if not user.is_superuser:
        raise ForbiddenError(Message("Only an admin of the site can create projects.", "只有站点管理员可以创建项目。"))
