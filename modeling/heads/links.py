"""Score the links between pairs of spans: arguments, or relations."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.heads.context import Convolution, Dropout, mean_over
from modeling.heads.examples import Layout, Spans
from modeling.heads.spans import IMPOSSIBLE

REACH = 128  # in spans either way, which keeps a long document's cost in proportion to its length
GAP_LIMIT = 12
N_GAPS = 6


class LinkScores(NamedTuple):
    sources: Tensor  # [pairs]
    targets: Tensor  # [pairs]
    logits: Tensor  # [pairs, labels]

    def targets_for(self, links: Tensor) -> Tensor:
        """Gold [links, 3] -> ones and zeros [pairs, labels]."""
        n_labels, base = self.logits.shape[1], 1 << 20
        cells = ((self.sources * base + self.targets) * n_labels)[:, None] + torch.arange(n_labels)
        return torch.isin(cells, (links[:, 0] * base + links[:, 1]) * n_labels + links[:, 2]).float()

    def loss(self, links: Tensor) -> Tensor:
        possible = (self.logits > IMPOSSIBLE).float()
        return functional.binary_cross_entropy_with_logits(
            self.logits, self.targets_for(links), possible, reduction="sum"
        )


class SpanReader(nn.Module):
    """A vector for each span, from its tokens, its type and the spans around it."""

    def __init__(self, width: int, n_types: int, dropout: float) -> None:
        super().__init__()
        self.tokens = nn.Sequential(nn.Linear(3 * width, width), Dropout(dropout))
        self.types = nn.Embedding(n_types, width)
        self.context = nn.Sequential(Convolution(width, dropout), nn.LayerNorm(width))

    def forward(self, states: Tensor, spans: Spans) -> Tensor:
        """[tokens, width] -> [spans, width]."""
        parts = states[spans.first], states[spans.last], mean_over(states, spans.first, spans.last + 1)
        vectors: Tensor = self.context(self.tokens(torch.cat(parts, 1)) + 0.5 * self.types(spans.types))
        return vectors


class LinkScorer(nn.Module):
    allowed: Tensor
    undirected: Tensor

    def __init__(self, width: int, allowed: Tensor, undirected: Tensor, n_event_types: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("allowed", allowed, persistent=False)
        self.register_buffer("undirected", undirected, persistent=False)
        self.n_event_types = n_event_types
        inner = width // 2
        self.ends = nn.Linear(width, 4 * inner)
        self.between = nn.Linear(width, inner)
        self.gaps = nn.EmbeddingBag(N_GAPS * (2 * GAP_LIMIT + 1), inner, mode="sum")
        self.output = nn.Sequential(
            nn.GELU(), Dropout(dropout), nn.Linear(2 * inner, inner), nn.GELU(), nn.Linear(inner, allowed.shape[-1])
        )
        nn.init.normal_(self.gaps.weight, std=0.1)

    def forward(self, states: Tensor, vectors: Tensor, spans: Spans, layout: Layout) -> LinkScores:
        sources, targets = self._candidates(spans)
        as_source, as_target, source_factor, target_factor = self.ends(vectors).chunk(4, 1)
        earlier, later = torch.minimum(sources, targets), torch.maximum(sources, targets)
        gap_start = torch.minimum(spans.last[earlier] + 1, spans.first[later])
        added = (
            as_source[sources]
            + as_target[targets]
            + mean_over(self.between(states), gap_start, spans.first[later])
            + 3 * self.gaps(self._gaps(sources, targets, spans, layout))
        )
        logits = self.output(torch.cat([added, source_factor[sources] * target_factor[targets]], 1)) - 3
        possible = self.allowed[spans.types[sources], spans.types[targets]]
        possible = possible & ~(self.undirected & (sources > targets)[:, None])
        return LinkScores(sources, targets, logits.masked_fill(~possible, IMPOSSIBLE))

    def _candidates(self, spans: Spans) -> tuple[Tensor, Tensor]:
        n = len(spans.types)
        reach = min(REACH, n)
        sources = torch.arange(n)[:, None].expand(n, 2 * reach + 1)
        targets = sources + torch.arange(-reach, reach + 1)
        exists = (targets >= 0) & (targets < n) & (targets != sources)
        sources, targets = sources[exists], targets[exists]
        linkable = self.allowed.any(-1)[spans.types[sources], spans.types[targets]]
        return sources[linkable], targets[linkable]

    def _gaps(self, sources: Tensor, targets: Tensor, spans: Spans, layout: Layout) -> Tensor:
        """How far apart a pair is in tokens, clauses, sentences, paragraphs, triggers and mentions: [pairs, 6]."""
        is_trigger = spans.types < self.n_event_types
        counts = torch.stack([is_trigger.cumsum(0), (~is_trigger).cumsum(0)], 1)
        places = torch.cat([layout.divisions[spans.first], counts], 1)
        is_forward = targets > sources
        tokens = torch.where(
            is_forward, spans.first[targets] - spans.last[sources], spans.first[sources] - spans.last[targets]
        )
        token_gaps = (1 + 1.5 * tokens.clamp(min=1).log2()).long() * torch.where(is_forward, 1, -1)
        gaps = torch.cat([token_gaps[:, None], places[targets] - places[sources]], 1).clamp(-GAP_LIMIT, GAP_LIMIT)
        return gaps + GAP_LIMIT + torch.arange(N_GAPS) * (2 * GAP_LIMIT + 1)
