"""All the heads on one shared reading of the tokens."""

import torch
from torch import Tensor, nn

from eventx.items import LAYER_OF, Kind
from modeling.heads.context import Convolution, Dropout
from modeling.heads.examples import Example, Layout, Spans
from modeling.heads.labels import LINK_KINDS, SPAN_KINDS, LabelSpace
from modeling.heads.links import LinkScorer, LinkScores, SpanReader
from modeling.heads.spans import SpanScorer, SpanScores
from modeling.settings import QuickSettings

TYPICAL_TOKENS = 300


class Heads(nn.Module):
    def __init__(self, input_width: int, labels: LabelSpace, settings: QuickSettings) -> None:
        super().__init__()
        self.labels = labels
        width, dropout = settings.hidden_width, settings.dropout
        self.read = nn.Sequential(
            Dropout(settings.input_dropout),
            nn.Linear(input_width, width),
            nn.GELU(),
            Dropout(dropout),
            Convolution(width, dropout),
            Convolution(width, dropout),
        )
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

    def learning_rates(self, settings: QuickSettings) -> dict[nn.Module, float]:
        return {
            **dict.fromkeys((self.read, self.span_scorers), settings.learning_rate),
            **dict.fromkeys((self.span_reader, self.link_scorers), settings.link_learning_rate),
        }

    def score_spans(self, states: Tensor) -> dict[Kind, SpanScores]:
        """`states` come from `read`, here and below."""
        return {kind: self.span_scorers[kind](states) for kind in self.labels.learned(SPAN_KINDS)}

    def score_links(self, states: Tensor, spans: Spans, layout: Layout) -> dict[Kind, LinkScores]:
        if len(spans.items) < 2:
            return {}
        vectors = self.span_reader(states, spans)
        kinds = self.labels.learned(LINK_KINDS)
        return {kind: self.link_scorers[kind](states, vectors, spans, layout) for kind in kinds}

    def gold_spans(self, example: Example, kind: Kind) -> tuple[Tensor, Tensor, Tensor]:
        """First tokens, last tokens, and types numbered within the kind."""
        types = example.spans.types - self.labels.first_span_type(kind)
        own = (types >= 0) & (types < len(self.labels.names(kind)))
        return example.spans.first[own], example.spans.last[own], types[own]

    def loss(self, encoder_states: Tensor, example: Example) -> Tensor:
        """A layer that the document does not cover teaches nothing, least of all that it is empty."""
        states = self.read(encoder_states)
        losses = [
            scores.loss(*self.gold_spans(example, kind))
            for kind, scores in self.score_spans(states).items()
            if LAYER_OF[kind] in example.layers
        ] + [
            scores.loss(example.links[kind])
            for kind, scores in self.score_links(states, example.spans, example.layout).items()
            if LAYER_OF[kind] in example.layers
        ]
        return sum(losses, torch.zeros((), requires_grad=True)) / TYPICAL_TOKENS
