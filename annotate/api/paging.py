"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotate.api.parsing import Shape

PAGE_SIZE = 30


class PagingSerializer(Shape):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class PageSerializer(Shape):
    count = serializers.IntegerField()
    pages = serializers.IntegerField()


def page_of(rows: "Sequence[Any] | QuerySet[Any, Any]", page: int) -> dict[str, Any]:
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    return {
        "count": count,
        "pages": -(-count // PAGE_SIZE),
        "rows": list(rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]),
    }
