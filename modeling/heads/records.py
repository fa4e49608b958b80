"""Events with no trigger. One of a record's own arguments, its key, stands in for the trigger."""

import torch
from torch import Tensor, nn

from modeling.heads.context import gelu
from modeling.heads.judgements import IMPOSSIBLE
from modeling.heads.layout import Entities
from modeling.heads.links import GapEmbedding, Reading
from modeling.layers.dropout import Dropout

N_HEADS = 4


class RecordScorer(nn.Module):
    allowed: Tensor

    def __init__(self, width: int, allowed: Tensor, dropout: float) -> None:
        """`allowed` is [event type, span type, role]."""
        super().__init__()
        self.register_buffer("allowed", allowed, persistent=False)
        n_types, _, n_roles = allowed.shape
        self.merge = nn.Linear(2 * width + 1, width)
        self.context = nn.TransformerEncoderLayer(width, N_HEADS, 2 * width, dropout / 2, "gelu", norm_first=True)
        self.norm = nn.LayerNorm(width)
        self.keys = nn.Linear(width, n_types)
        self.types = nn.Embedding(n_types, width)
        self.as_key, self.as_filler = nn.Linear(width, 2 * width), nn.Linear(width, 2 * width)
        self.gaps = GapEmbedding(width, n_types)
        self.fill = nn.Sequential(
            gelu(), Dropout(dropout), nn.Linear(2 * width, width), gelu(), nn.Linear(width, n_roles)
        )

    def read(self, span_vectors: Tensor, entities: Entities) -> Tensor:
        """[spans, width] -> [entities, width]: each from all its mentions, and in view of all the others."""
        mentions, n = span_vectors[entities.rows], len(entities.first_mentions)
        counts = torch.bincount(entities.numbers, minlength=n)[:, None].float()
        pooled = [_pool(mentions, entities.numbers, n, how) for how in ("amax", "mean")]
        vectors: Tensor = self.norm(self.context(self.merge(torch.cat([*pooled, counts.log()], 1))))
        return vectors

    def score_keys(self, vectors: Tensor) -> Tensor:
        """[entities, event types]: the logit that an entity is the key of a record."""
        logits: Tensor = self.keys(vectors) - 3
        return logits.masked_fill(~self.allowed.flatten(1).any(1), IMPOSSIBLE)

    def score_cells(self, vectors: Tensor, records: Tensor, entities: Entities, reading: Reading) -> Tensor:
        """For records [records, 2] of key and type: logits [records, entities, roles]."""
        keys, types = records.T
        spans, layout = reading.spans, reading.layout
        n_records, n_entities = len(records), len(vectors)
        # Two entities are as near as any two of their mentions.
        record, mention = (entities.numbers == keys[:, None]).nonzero().T
        sources = entities.rows[mention].repeat_interleave(len(entities.rows))
        gaps = self.gaps(sources, entities.rows.repeat(len(mention)), spans, layout)
        cells = (record[:, None] * n_entities + entities.numbers).flatten()
        nearness = _pool(gaps, cells, n_records * n_entities, "amax").view(n_records, n_entities, -1)

        key_term, key_factor = self.as_key(vectors[keys] + self.types(types))[:, None].chunk(2, -1)
        filler_term, filler_factor = self.as_filler(vectors)[None].chunk(2, -1)
        joined = torch.cat([key_term + filler_term + nearness, key_factor * filler_factor], -1)
        logits = self.fill(joined.flatten(0, 1)).view(n_records, n_entities, -1) - 3
        first_rows = _pool(entities.rows[:, None], entities.numbers, n_entities, "amin")[:, 0]
        masked: Tensor = logits.masked_fill(~self.allowed[types[:, None], spans.types[first_rows]], IMPOSSIBLE)
        return masked


def _pool(rows: Tensor, groups: Tensor, n_groups: int, how: str) -> Tensor:
    pooled = rows.new_zeros(n_groups, rows.shape[1])
    return pooled.scatter_reduce(0, groups[:, None].expand_as(rows), rows, how, include_self=False)
