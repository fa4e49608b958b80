"""All the heads on one shared reading of the tokens."""

from collections.abc import Iterator

from torch import Tensor, nn

from eventx.document import Layer
from eventx.items import LAYER_OF, LINK_KINDS, SPAN_KINDS, Kind
from modeling.heads.context import TokenReader
from modeling.heads.examples import Example
from modeling.heads.judgements import Judgement, total_loss
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout, Spans
from modeling.heads.links import LinkScorer, LinkScores, PairScorer, Reading, SpanReader
from modeling.heads.records import RecordScorer
from modeling.heads.spans import SpanScorer, SpanScores
from modeling.settings import HeadSettings


class Heads(nn.Module):
    def __init__(self, input_width: int, labels: LabelSpace, settings: HeadSettings) -> None:
        super().__init__()
        self.labels = labels
        width, dropout = settings.hidden_width, settings.dropout
        # Whether words fill a record depends on the rest of the document. Triggers and their arguments gain nothing.
        self.read = TokenReader(input_width, width, settings.input_dropout, dropout, sees_all=bool(labels.key_roles))
        self.span_scorers = nn.ModuleDict(
            {
                kind: SpanScorer(width, len(labels.names(kind)), labels.max_widths[kind])
                for kind in labels.learned(SPAN_KINDS)
            }
        )
        self.span_reader = SpanReader(width, len(labels.span_types), dropout)
        self.link_scorers = nn.ModuleDict(
            {
                kind: LinkScorer(
                    width, labels.allowed_links(kind), labels.undirected(kind), len(labels.names("event")), dropout
                )
                for kind in labels.learned(LINK_KINDS)
            }
        )
        self.splitter = PairScorer(width, 1, len(labels.names("event")), dropout) if labels.repeats_events else None
        self.record_scorer = RecordScorer(width, labels.allowed_cells(), dropout) if labels.key_roles else None

    def learning_rates(self, settings: HeadSettings) -> dict[nn.Module, float]:
        slow = (self.read, self.span_scorers, self.record_scorer)
        return {
            part: settings.learning_rate if part in slow else settings.link_learning_rate for part in self.children()
        }

    def score_spans(self, states: Tensor) -> dict[Kind, SpanScores]:
        """`states` come from `read`, here and below."""
        return {kind: self.span_scorers[kind](states) for kind in self.labels.learned(SPAN_KINDS)}

    def read_spans(self, states: Tensor, spans: Spans, layout: Layout) -> Reading:
        return Reading(states, self.span_reader(states, spans), spans, layout)

    def score_links(self, reading: Reading) -> dict[Kind, LinkScores]:
        return {kind: self.link_scorers[kind](reading) for kind in self.labels.learned(LINK_KINDS)}

    def judge(self, encoder_states: Tensor, example: Example) -> dict[str, Judgement]:
        """A layer that the document does not cover is not judged, so it cannot teach that it is empty."""
        states = self.read(encoder_states)
        judgements = dict(self._judge_spans(states, example))
        if example.spans.items:
            judgements |= self._judge_links(self.read_spans(states, example.spans, example.layout), example)
        return judgements

    def loss(self, encoder_states: Tensor, example: Example) -> Tensor:
        return total_loss(judgement.loss() for judgement in self.judge(encoder_states, example).values())

    def _judge_spans(self, states: Tensor, example: Example) -> Iterator[tuple[str, Judgement]]:
        for kind, scores in self.score_spans(states).items():
            if LAYER_OF[kind] in example.layers:
                types = example.spans.types - self.labels.first_span_type(kind)
                own = (types >= 0) & (types < len(self.labels.names(kind)))
                first, last, may_be_many = (
                    example.spans.first[own],
                    example.spans.last[own],
                    kind in self.labels.many_typed_kinds,
                )
                yield kind, scores.judge_presence(first, last)
                yield f"{kind} type", scores.judge_types(first, last, types[own], may_be_many=may_be_many)
                if self.training:
                    yield f"{kind} tag", scores.judge_tags(first, last)

    def _judge_links(self, reading: Reading, example: Example) -> Iterator[tuple[str, Judgement]]:
        for kind, scores in self.score_links(reading).items():
            if LAYER_OF[kind] in example.layers:
                yield kind, scores.judge(example.links[kind])
        if self.splitter and len(example.argument_pairs):
            earlier, later, is_apart = example.argument_pairs.T
            yield "apart", Judgement(self.splitter(reading, earlier, later)[:, 0], is_apart.float())
        if self.record_scorer and example.entities.first_mentions and Layer.ARGUMENTS in example.layers:
            vectors = self.record_scorer.read(reading.vectors, example.entities)
            yield "key", Judgement.with_ones_at(self.record_scorer.score_keys(vectors), example.records)
            if len(example.records):
                cells = self.record_scorer.score_cells(vectors, example.records, example.entities, reading)
                yield "cell", Judgement.with_ones_at(cells, example.cells)
