"""One document's suggestions and runners-up, at any thresholds."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from eventx.items import Item, Kind
from eventx.suggestions import Doubt, RunnersUp
from modeling.decoding.doubting import doubt_links, doubt_spans
from modeling.decoding.links import Linker
from modeling.decoding.records import find_records
from modeling.decoding.spans import Candidate, find_spans
from modeling.decoding.thresholds import Thresholds
from modeling.heads.calibration import Calibration
from modeling.heads.layout import Layout, Spans
from modeling.heads.network import Heads
from modeling.heads.spans import SpanScores

LEAST_CHANCE_OF_A_RUNNER_UP = 0.02
# Runners-up are bounded by the number of suggested spans, and by this in a document that has fewer.
FEW_RUNNERS_UP = 8
RUNNER_UP_LINKS_PER_SPAN = 3
RANKED_TYPES = 5


class Decoder:
    """Keeps what it has scored, so trying another threshold costs little."""

    @torch.no_grad()
    def __init__(self, heads: Heads, calibration: Calibration, encoder_states: Tensor, layout: Layout) -> None:
        self._heads, self._calibration, self._layout = heads, calibration, layout
        self._states = heads.read(encoder_states)
        self._linked: dict[float, tuple[list[Candidate], Linker | None]] = {}

    @torch.no_grad()
    def suggest(self, thresholds: Thresholds) -> list[Item]:
        candidates, linker = self._spans_and_linker(thresholds.span)
        return _items(candidates) + self._links(linker, thresholds, may_add_events=True)

    @torch.no_grad()
    def link(self, given: Sequence[Item], thresholds: Thresholds) -> list[Item]:
        """The given spans, and the links between them."""
        return [*given, *self._links(self._linker(given, {}), thresholds, may_add_events=False)]

    @torch.no_grad()
    def runners_up(self, thresholds: Thresholds) -> RunnersUp:
        suggested, linker = self._spans_and_linker(thresholds.span)
        limit = max(len(suggested), FEW_RUNNERS_UP)
        missed = [span for span in self._spans(LEAST_CHANCE_OF_A_RUNNER_UP) if span.chance <= thresholds.span]
        missed = sorted(missed, key=lambda span: -span.chance)[:limit]
        everything = suggested + missed
        # A second reading, so that unlikely spans do not disturb the links between the suggested ones.
        wider = self._linker(_items(everything), _chances(suggested)) if missed else None
        missed_ids = {item.id for item in _items(missed)}

        def links(at: Thresholds) -> tuple[list[Item], list[Item]]:
            near, far = ([own.item(link) for link in own.links_above(at)] if own else [] for own in (linker, wider))
            return near, [link for link in far if not missed_ids.isdisjoint((link.source, link.target))]

        shown, pending = links(thresholds)
        known = {link.id for link in shown + pending}
        near, far = links(thresholds.with_links_at(LEAST_CHANCE_OF_A_RUNNER_UP))
        unlikely = sorted(
            (link for link in near + far if link.id not in known), key=lambda link: -(link.confidence or 0)
        )
        return RunnersUp(
            spans=_items(missed),
            pending_links=pending,
            links=unlikely[: RUNNER_UP_LINKS_PER_SPAN * limit],
            types={item.id: span.likeliest_types[:RANKED_TYPES] for span in everything for item in span.items},
        )

    @torch.no_grad()
    def second_guess(self, gold: Sequence[Item]) -> list[Doubt]:
        """Of each gold item, how much likelier the model finds something else in its place."""
        doubts = [
            doubt
            for kind, scores in self._span_scores.items()
            for doubt in doubt_spans(kind, gold, scores, self._layout, self._heads.labels, self._calibration)
        ]
        linker = self._linker([item for item in gold if item.start is not None], {})
        return doubts + (list(doubt_links(gold, linker)) if linker else [])

    @cached_property
    def _span_scores(self) -> dict[Kind, SpanScores]:
        return self._heads.score_spans(self._states)

    def _spans(self, threshold: float) -> list[Candidate]:
        return [
            candidate
            for kind, scores in self._span_scores.items()
            for candidate in find_spans(kind, scores, self._layout, self._heads.labels, self._calibration, threshold)
        ]

    def _spans_and_linker(self, threshold: float) -> tuple[list[Candidate], Linker | None]:
        if threshold not in self._linked:
            candidates = self._spans(threshold)
            self._linked = {threshold: (candidates, self._linker(_items(candidates), _chances(candidates)))}
        return self._linked[threshold]

    def _linker(self, items: Sequence[Item], chances: dict[str, float]) -> Linker | None:
        spans = Spans.of(items, self._layout, self._heads.labels)
        if not spans.items:
            return None
        return Linker(
            self._heads, self._calibration, self._heads.read_spans(self._states, spans, self._layout), chances
        )

    def _links(self, linker: Linker | None, thresholds: Thresholds, *, may_add_events: bool) -> list[Item]:
        if linker is None:
            return []
        scorer = self._heads.record_scorer
        records = find_records(scorer, linker, thresholds) if scorer else ()
        return [*linker.suggest(thresholds, may_add_events=may_add_events), *records]


def _items(candidates: list[Candidate]) -> list[Item]:
    return [item for candidate in candidates for item in candidate.items]


def _chances(candidates: list[Candidate]) -> dict[str, float]:
    return {item.id: candidate.chance for candidate in candidates for item in candidate.items}
