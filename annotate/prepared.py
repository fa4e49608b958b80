"""Queries that are turned into SQL once. In the editor's requests, that would take longer than all else together."""

from collections.abc import Callable, Hashable
from copy import copy
from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet

Row = TypeVar("Row")


class Slot(Expression):
    """Stands for a value that each call gives."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset from slots, and is then called with their values.

    The function runs once for each set of keyword arguments, so all that varies, the time too, must be a slot.
    """

    def __init__(self, build: Callable[..., "QuerySet[Any, Row]"]) -> None:
        self._build, self._compiled = build, cache(self._compile)

    def __call__(self, *values: object, **choices: Hashable) -> list[Row]:
        template, compiler, sql, parameters = self._compiled(len(values), **choices)
        own = connections[DEFAULT_DB_ALIAS]
        filled = [_as_parameter(values[each.place], own) if isinstance(each, Slot) else each for each in parameters]
        # Copies, since threads share the template. Django itself still runs the query and makes the rows.
        rows, compiler = template.all(), copy(compiler)
        compiler.connection, compiler.as_sql = own, lambda: (sql, filled)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    def first(self, *values: object, **choices: Hashable) -> Row | None:
        return next(iter(self(*values, **choices)), None)

    def _compile(self, count: int, **choices: Hashable) -> tuple[Any, Any, str, tuple[Any, ...]]:
        template = self._build(*map(Slot, range(count)), **choices)
        compiler = template.query.get_compiler(DEFAULT_DB_ALIAS)
        return template, compiler, *compiler.as_sql()


def _as_parameter(value: object, connection: Any) -> object:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return None  # no row has it, and SQLite would refuse it
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.pk if isinstance(value, Model) else value
