"""Several models as one, each serving some of the layers."""

from collections.abc import Iterable, Iterator, Mapping

from eventx.document import LINK_LAYERS, SPAN_LAYERS, Document, Layer
from eventx.items import LAYER_OF, Item, assemble
from eventx.messages import Progress, no_progress
from eventx.suggestions import RunnersUp, Suggestions
from modeling.interface import Suggester


class Lineup(Suggester):
    """The models of the link layers are given the spans that the others found."""

    def __init__(self, models: Mapping[Layer, Suggester]) -> None:
        self._models = models

    @property
    def layers(self) -> list[Layer]:
        return [layer for layer in Layer if layer in self._models]

    def suggest(
        self,
        documents: Iterable[Document],
        *,
        given_spans: bool = False,
        with_runners_up: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Suggestions]:
        finders = self._serving(SPAN_LAYERS)
        for document in documents:
            found = {
                model: next(
                    model.suggest(
                        [document], given_spans=given_spans, with_runners_up=with_runners_up, progress=progress
                    )
                )
                for model in finders
            }
            spans = [item for model, own in found.items() for item in self._served(model, own.items, SPAN_LAYERS)]
            with_spans, links = assemble(document, spans, SPAN_LAYERS), []
            for model in self._serving(LINK_LAYERS):
                if finders == [model]:
                    links += self._served(model, found[model].items, LINK_LAYERS)
                else:
                    [linked] = model.suggest([with_spans], given_spans=True, progress=progress)
                    links += _with_doubts_of_ends(self._served(model, linked.items, LINK_LAYERS), spans)
            links += self._other_relations(found, spans)
            yield Suggestions(items=spans + links, runners_up=self._runners_up(found, spans + links))

    def _serving(self, layers: Iterable[Layer]) -> list[Suggester]:
        return list(dict.fromkeys(self._models[layer] for layer in layers if layer in self._models))

    def _served(self, model: Suggester, items: Iterable[Item], layers: tuple[Layer, ...]) -> list[Item]:
        own = {layer for layer in layers if self._models.get(layer) is model}
        return [item for item in items if _layer_of(item) in own]

    def _other_relations(self, found: Mapping[Suggester, Suggestions], spans: list[Item]) -> list[Item]:
        """A model of one type of relation leaves the rest to the model that found the events."""
        server, finder = self._models.get(Layer.RELATIONS), self._models.get(Layer.EVENTS)
        if not (server and server.only_relation and finder):
            return []
        ids = {span.id for span in spans}
        relations = (own for own in found[finder].items if own.kind == "relation" and {own.source, own.target} <= ids)
        return [own for own in relations if own.type != server.only_relation]

    def _runners_up(self, found: Mapping[Suggester, Suggestions], items: list[Item]) -> RunnersUp:
        """From the models that found the spans, since only they know the spans that they nearly found."""
        merged, shown = RunnersUp(), {item.id for item in items}
        for model, own in found.items():
            merged.spans += self._served(model, own.runners_up.spans, SPAN_LAYERS)
        known = shown | {span.id for span in merged.spans}

        def fitting(links: Iterable[Item]) -> list[Item]:
            return [link for link in links if link.id not in shown and {link.source, link.target} <= known]

        for own in found.values():
            merged.pending_links += fitting(own.runners_up.pending_links)
            merged.links += fitting(own.runners_up.links)
            merged.types |= {id: types for id, types in own.runners_up.types.items() if id in known}
        return merged


def _layer_of(item: Item) -> Layer:
    """An event with no trigger is nothing but its arguments."""
    return Layer.ARGUMENTS if item.kind == "event" and item.start is None else LAYER_OF[item.kind]


def _with_doubts_of_ends(links: list[Item], spans: list[Item]) -> list[Item]:
    chances: dict[str | None, float] = {span.id: span.confidence or 1 for span in spans}
    for link in links:
        link.confidence = round((link.confidence or 1) * chances.get(link.source, 1) * chances.get(link.target, 1), 3)
    return links
