"""Queries that are turned into SQL once. In the editor's requests, that would take longer than all else together."""

from collections.abc import Callable, Hashable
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

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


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
        rows, query, compiler = _twin(template), _twin(template.query), _twin(compiler)
        compiler.connection, compiler.as_sql = own, lambda: (sql, filled)
        rows._query, query.get_compiler = query, lambda *_, **__: compiler
        return list(rows)

    def first(self, *values: object, **choices: Hashable) -> Row | None:
        return next(iter(self(*values, **choices)), None)

    def _compile(self, count: int, **choices: Hashable) -> tuple[Any, Any, str, tuple[Any, ...]]:
        template = self._build(*map(Slot, range(count)), **choices)
        compiler: Any = template.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _: converters
        return template, compiler, sql, parameters


def _twin(original: Any) -> Any:
    """`copy.copy` would run a queryset, as pickling one does."""
    twin = object.__new__(type(original))
    vars(twin).update(vars(original))
    return twin


def _as_parameter(value: object, connection: Any) -> object:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return None  # no row has it, and SQLite would refuse it
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.pk if isinstance(value, Model) else value
