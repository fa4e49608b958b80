"""The network: features, a BiGRU, the event vector, attention and a classifier."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.heads.judgements import IMPOSSIBLE
from modeling.heads.labels import LabelSpace
from modeling.layers.dropout import Dropout
from modeling.layers.recurrent import Bidirectional
from modeling.published.bigru_matt.attention import SegmentAttention
from modeling.published.bigru_matt.sentences import Batch
from modeling.published.settings import MattSettings

SPREAD_OF_BIASES = 0.01


class Features(nn.Module):
    """Equations 1 to 3, with their share of the projection in equation 4."""

    def __init__(self, parts_of_speech: int, event_types: int, width: int, token_width: int) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(size, width) for size in (1 + parts_of_speech, 1 + event_types, 2))
        self.project = nn.Linear(3 * width, token_width, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        """-> [triggers, n, token_width]."""
        tokens = torch.arange(batch.mask.shape[1])
        is_trigger = (batch.trigger[:, :1] <= tokens) & (tokens <= batch.trigger[:, 1:])
        numbers = batch.parts_of_speech[batch.sentence], batch.trigger_types[batch.sentence], is_trigger.long()
        features: Tensor = self.project(
            torch.cat([own(ids) for own, ids in zip(self.tables, numbers, strict=True)], -1)
        )
        return features


class MattNetwork(nn.Module):
    def __init__(self, input_width: int, parts_of_speech: int, labels: LabelSpace, settings: MattSettings) -> None:
        super().__init__()
        self.depths, self.dropout = len(settings.depths), Dropout(settings.dropout)
        narrow, width = settings.token_width, 2 * settings.gru_width or settings.token_width
        self.project = nn.Linear(input_width // self.depths, narrow)
        sizes = parts_of_speech, len(labels.names("event")), settings.feature_width
        self.features = Features(*sizes, narrow) if settings.feature_width else None
        self.gru = Bidirectional(nn.GRU, narrow, settings.gru_width) if settings.gru_width else None
        self.attention = (
            None if settings.attention == "none" else SegmentAttention(settings.attention, width, 6 * width)
        )
        self.classify = nn.Linear((9 if self.attention else 6) * width, 1 + len(labels.names("argument")))
        for name, parameter in self.named_parameters():
            if "bias" in name:
                nn.init.normal_(parameter, std=SPREAD_OF_BIASES)
            elif parameter.dim() == 2 and "tables" not in name:
                nn.init.orthogonal_(parameter)

    def forward(self, batch: Batch) -> Tensor:
        """Equation 21, before its softmax: -> [pairs, 1 + roles], for the candidates that are not padding."""
        mask, is_pair = batch.mask[batch.sentence], batch.allowed[..., 0]
        states = batch.states.unflatten(-1, (self.depths, -1)).mean(-2, dtype=torch.float32)
        tokens = self.project(self.dropout(states)).index_select(0, batch.sentence)
        if self.features:
            tokens = tokens + self.features(batch)
        tokens = self.gru(tokens, mask) if self.gru else tokens * mask[..., None]
        candidates = _with_neighbours(tokens, batch.candidates)
        triggers = _with_neighbours(tokens, batch.trigger[:, None]).expand_as(candidates)
        parts = [torch.cat([triggers, candidates], -1)]  # equation 14
        if self.attention:
            ends = torch.stack(torch.broadcast_tensors(batch.trigger[:, 1:], batch.candidates[..., 1]), -1)
            parts.append(self.attention(tokens, mask, parts[0], ends))
        logits: Tensor = self.classify(self.dropout(torch.cat([part[is_pair] for part in parts], -1)))
        return logits.masked_fill(~batch.allowed[is_pair], IMPOSSIBLE)

    def loss(self, batch: Batch) -> Tensor:
        """Equation 22. A gold role that the schema forbids is left out."""
        is_pair = batch.allowed[..., 0]
        roles = batch.roles[is_pair]
        is_allowed = batch.allowed[is_pair].gather(1, roles[:, None])[:, 0]
        return (functional.cross_entropy(self(batch), roles, reduction="none") * is_allowed).mean()


def _with_neighbours(tokens: Tensor, spans: Tensor) -> Tensor:
    """The token before each span, the mean of its own, and the one after: -> [rows, spans, 3 * width]."""
    places, first, last = torch.arange(tokens.shape[1]), spans[..., :1], spans[..., 1:2]
    inside = ((first <= places) & (places <= last)) / (last - first + 1)
    weights = torch.stack([places == first - 1, inside, places == last + 1], 2)
    return (weights.flatten(1, 2) @ tokens).view(*spans.shape[:2], -1)
