"""Inserting many rows without `bulk_create`, whose time goes mostly on making objects and preparing defaults."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


def insert_rows(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """The rows all have the same keys."""
    if not rows:
        return
    own = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if field.attname in rows[0] or not field.primary_key]
    given = [field for field in fields if field.attname in rows[0]]
    others = [field for field in fields if field not in given]
    defaults = [field.get_db_prep_save(field.get_default(), own) for field in others]
    values = []
    for row in rows:
        values += [field.get_db_prep_save(row[field.attname], own) for field in given] + defaults
    columns = ", ".join(own.ops.quote_name(field.column or "") for field in given + others)
    places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
    with own.cursor() as cursor:
        cursor.execute(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {places} ", values)
