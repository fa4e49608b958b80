from django.db import models

from annotate.models.documents import Document
from annotate.models.projects import User
from annotate.prepared import Prepared, Slot

MAX_COMMENT_LENGTH = 2_000


class Comment(models.Model):
    """A note on a document or on a stretch of it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    addressee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    is_in_review = models.BooleanField(default=False)
    is_skip = models.BooleanField(default=False, help_text="Its author passed the document up, for this reason.")


@Prepared
def comments_on(document: Slot) -> models.QuerySet[Comment]:
    return Comment.objects.filter(document=document).select_related("author", "addressee").order_by("id")


def skips_of(document: Document, user: User, *, in_review: bool = False) -> list[Comment]:
    skips = (own for own in comments_on(document) if own.is_skip)
    return [own for own in skips if (own.author_id, own.is_in_review) == (user.id, in_review)]
