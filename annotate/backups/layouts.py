"""The tables as they are after some migrations, which need not be the latest."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from eventx.messages import EventXError, Message

APP = "annotate"
NOT_KEPT = ("Worker",)


class Layout:
    def __init__(self, executor: MigrationExecutor, migrations: Iterable[str], whose: str) -> None:
        self._executor, self.migrations = executor, sorted(migrations)
        self._nodes = [(APP, name) for name in self.migrations]
        if not executor.loader.graph.nodes.keys() >= set(self._nodes):
            advice = "Upgrade EventX, or go back by restoring an earlier backup into an empty database."
            raise EventXError(Message.verbatim(f"{whose} is from a later EventX than this one. {advice}"))

    @classmethod
    def of_database(cls) -> Self:
        executor = MigrationExecutor(connection)
        return cls(executor, (name for app, name in executor.loader.applied_migrations if app == APP), "The database")

    @classmethod
    def of_backup(cls, migrations: Iterable[str]) -> Self:
        return cls(MigrationExecutor(connection), migrations, "The backup")

    @property
    def is_current(self) -> bool:
        return not self._executor.migration_plan(self._executor.loader.graph.leaf_nodes())

    @cached_property
    def apps(self) -> Apps:
        return self._executor.loader.project_state(self._nodes).apps

    @property
    def tables(self) -> list[type[Model]]:
        return [own for own in self.apps.get_app_config(APP).get_models() if own.__name__ not in NOT_KEPT]

    @property
    def holds_a_site(self) -> bool:
        """Asked of the database's own layout."""
        names = ("User", "Project") if self.migrations else ()
        return any(self.apps.get_model(APP, name)._default_manager.exists() for name in names)

    def create(self) -> None:
        """In a database that has no tables."""
        MigrationExecutor(connection).migrate(self._nodes[-1:])
