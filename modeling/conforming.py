"""A model that goes on serving after the schema has changed."""

from collections.abc import Iterable, Iterator

from eventx.document import Document, Layer
from eventx.messages import Progress, no_progress
from eventx.relabelling import conform
from eventx.schema import Schema
from eventx.suggestions import Suggestions
from modeling.interface import Suggester


class Conforming(Suggester):
    def __init__(self, model: Suggester, schema: Schema) -> None:
        self._model, self._schema = model, schema

    @property
    def layers(self) -> list[Layer]:
        return self._model.layers

    @property
    def only_relation(self) -> str | None:
        learned = self._model.only_relation
        return next((own.id for own in self._schema.relation_types if learned in own.merged), learned)

    def suggest(
        self,
        documents: Iterable[Document],
        *,
        given_spans: bool = False,
        with_runners_up: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Suggestions]:
        made = self._model.suggest(
            documents, given_spans=given_spans, with_runners_up=with_runners_up, progress=progress
        )
        return (conform(suggested, self._schema) for suggested in made)
