"""Score the links between pairs of spans: arguments, or relations."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from modeling.heads.context import Convolution, gelu, mean_over, running_sums
from modeling.heads.judgements import IMPOSSIBLE, Judgement
from modeling.heads.layout import Layout, Spans
from modeling.layers.dropout import Dropout

REACH = 128  # in spans either way, which keeps a long document's cost in proportion to its length
GAP_LIMIT = 12
N_GAPS = 6
PAIRS_AT_ONCE = 8_192
SUMMARY_WIDTH = 32
RARE = -3  # the logit at which links start off


class Reading(NamedTuple):
    """A document with its spans known, ready to be linked."""

    states: Tensor  # [tokens, width]
    vectors: Tensor  # [spans, width]
    spans: Spans
    layout: Layout


class LinkScores(NamedTuple):
    sources: Tensor  # [pairs]
    targets: Tensor  # [pairs]
    logits: Tensor  # [pairs, labels]

    def judge(self, links: Tensor) -> Judgement:
        """Against gold [links, 3]."""
        n_labels, base = self.logits.shape[1], 1 << 20
        cells = ((self.sources * base + self.targets) * n_labels)[:, None] + torch.arange(n_labels)
        gold = (links[:, 0] * base + links[:, 1]) * n_labels + links[:, 2]
        return Judgement(self.logits, torch.isin(cells, gold).float())


class SpanReader(nn.Module):
    """A vector for each span, from its tokens, its type and the spans around it."""

    def __init__(self, width: int, n_types: int, dropout: float) -> None:
        super().__init__()
        self.tokens = nn.Sequential(nn.Linear(3 * width, width), Dropout(dropout))
        self.types = nn.Embedding(n_types, width)
        self.context = nn.Sequential(Convolution(width, dropout), nn.LayerNorm(width))

    def forward(self, states: Tensor, spans: Spans) -> Tensor:
        """[tokens, width] -> [spans, width]."""
        parts = states[spans.first], states[spans.last], mean_over(running_sums(states), spans.first, spans.last + 1)
        vectors: Tensor = self.context(self.tokens(torch.cat(parts, 1)) + 0.5 * self.types(spans.types))
        return vectors


class GapEmbedding(nn.Module):
    """How far apart two spans are in tokens, clauses, sentences, paragraphs, triggers and mentions."""

    def __init__(self, width: int, n_event_types: int) -> None:
        super().__init__()
        self.n_event_types = n_event_types
        self.table = nn.EmbeddingBag(N_GAPS * (2 * GAP_LIMIT + 1), width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, sources: Tensor, targets: Tensor, spans: Spans, layout: Layout) -> Tensor:
        """Two of [pairs] -> [pairs, width]."""
        is_trigger = spans.types < self.n_event_types
        counts = torch.stack([is_trigger.cumsum(0), (~is_trigger).cumsum(0)], 1)
        places = torch.cat([layout.divisions[spans.first], counts], 1)
        tokens = spans.first[torch.maximum(sources, targets)] - spans.last[torch.minimum(sources, targets)]
        token_gaps = (1 + 1.5 * tokens.clamp(min=1).log2()).long() * (targets - sources).sign()
        gaps = torch.cat([token_gaps[:, None], places[targets] - places[sources]], 1).clamp(-GAP_LIMIT, GAP_LIMIT)
        embedded: Tensor = self.table(gaps + GAP_LIMIT + torch.arange(N_GAPS) * (2 * GAP_LIMIT + 1))
        return 3 * embedded  # so that the table learns as fast as the layers beside it


class PairScorer(nn.Module):
    def __init__(self, width: int, n_outputs: int, n_event_types: int, dropout: float) -> None:
        super().__init__()
        inner = width // 2
        self.ends = nn.Linear(width, 4 * inner)
        self.between = nn.Linear(width, inner)
        self.gaps = GapEmbedding(inner, n_event_types)
        self.output = nn.Sequential(
            gelu(), Dropout(dropout), nn.Linear(2 * inner, inner), gelu(), nn.Linear(inner, n_outputs)
        )

    def forward(self, reading: Reading, sources: Tensor, targets: Tensor) -> Tensor:
        """Two of [pairs] -> [pairs, outputs], from the two spans, the words between them and their distance."""
        states, vectors, spans, layout = reading
        as_source, as_target, source_factor, target_factor = self.ends(vectors).chunk(4, 1)
        between = running_sums(self.between(states))

        def score(sources: Tensor, targets: Tensor) -> Tensor:
            gap_end = spans.first[torch.maximum(sources, targets)]
            gap_start = torch.minimum(spans.last[torch.minimum(sources, targets)] + 1, gap_end)
            added = as_source.index_select(0, sources) + as_target.index_select(0, targets)
            added = added + mean_over(between, gap_start, gap_end) + self.gaps(sources, targets, spans, layout)
            multiplied = source_factor.index_select(0, sources) * target_factor.index_select(0, targets)
            outputs: Tensor = self.output(torch.cat([added, multiplied], 1))
            return outputs

        return torch.cat(list(map(score, sources.split(PAIRS_AT_ONCE), targets.split(PAIRS_AT_ONCE))))


class SecondLook(nn.Module):
    """Rescores each pair in view of the other links of its two spans: a mention seldom serves two events."""

    def __init__(self, n_labels: int) -> None:
        super().__init__()
        self.change = nn.Sequential(
            nn.Linear(SUMMARY_WIDTH + 5 * (n_labels + 1), 2 * SUMMARY_WIDTH),
            gelu(),
            nn.Linear(2 * SUMMARY_WIDTH, n_labels),
        )

    def forward(self, scores: LinkScores, summaries: Tensor, n_spans: int) -> Tensor:
        """With summaries [pairs, SUMMARY_WIDTH] -> logits [pairs, labels]."""
        chances = scores.logits.sigmoid()
        chances = torch.cat([chances, chances.sum(1, keepdim=True)], 1)
        nothing = chances.new_zeros(n_spans, chances.shape[1])
        outgoing, incoming = (
            nothing.index_add(0, scores.sources, chances),
            nothing.index_add(0, scores.targets, chances),
        )

        def change(sources: Tensor, targets: Tensor, own: Tensor, summary: Tensor) -> Tensor:
            others = outgoing[sources] - own, incoming[targets] - own, incoming[sources], outgoing[targets]
            changed: Tensor = self.change(torch.cat([summary, own, 3 * torch.cat(others, 1).relu().log1p()], 1))
            return changed

        columns = (column.split(PAIRS_AT_ONCE) for column in (scores.sources, scores.targets, chances, summaries))
        return scores.logits + torch.cat(list(map(change, *columns)))


class LinkScorer(nn.Module):
    """Scores the pairs that are within reach, for the labels that the schema allows them."""

    allowed: Tensor
    undirected: Tensor

    def __init__(self, width: int, allowed: Tensor, undirected: Tensor, n_event_types: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("allowed", allowed, persistent=False)
        self.register_buffer("undirected", undirected, persistent=False)
        self.pairs = PairScorer(width, allowed.shape[-1] + SUMMARY_WIDTH, n_event_types, dropout)
        self.second_look = SecondLook(allowed.shape[-1])

    def forward(self, reading: Reading) -> LinkScores:
        sources, targets = self._candidates(reading.spans)
        possible = self.allowed[reading.spans.types[sources], reading.spans.types[targets]]
        possible = possible & ~(self.undirected & (sources > targets)[:, None])
        logits, summaries = self.pairs(reading, sources, targets).split([possible.shape[1], SUMMARY_WIDTH], 1)
        first = LinkScores(sources, targets, (logits + RARE).masked_fill(~possible, IMPOSSIBLE))
        logits = self.second_look(first, summaries, len(reading.vectors))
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
