"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotate.api.parsing import Shape

PAGE_SIZE = 30
MOST_COUNTED = 1000


class PagingSerializer(Shape):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class PageSerializer(Shape):
    count = serializers.IntegerField()
    pages = serializers.IntegerField()


class FoundSerializer(PageSerializer):
    has_more = serializers.BooleanField(help_text="The count stopped short of all that there are.")


def page_of(rows: "Sequence[Any] | QuerySet[Any, Any]", page: int, size: int = PAGE_SIZE) -> dict[str, Any]:
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    return {
        "count": count,
        "pages": -(-count // size),
        "rows": list(rows[(page - 1) * size : page * size]),
    }


def page_of_found(ids: "QuerySet[Any, int]", page: int) -> dict[str, Any]:
    """In one pass, which ends once it has enough. Counting all the rest would cost a whole search."""
    most = max(MOST_COUNTED, page * PAGE_SIZE)
    found = list(ids[: most + 1])
    return page_of(found, page) | {"count": min(len(found), most), "has_more": len(found) > most}
