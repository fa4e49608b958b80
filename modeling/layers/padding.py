"""Sequences of several lengths as one tensor, padded on the right."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


def pad(rows: Sequence[Tensor]) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(rows), batch_first=True)


def mask_of(rows: Sequence[Tensor]) -> Tensor:
    """[batch, n]: where `pad` puts no padding."""
    lengths = torch.tensor([len(row) for row in rows])
    return torch.arange(int(lengths.max())) < lengths[:, None]


def reverse(states: Tensor, mask: Tensor) -> Tensor:
    """Each row of [batch, n, width] back to front, with its padding still on the right."""
    rows, length = mask.shape
    places = (mask.sum(1, keepdim=True) - 1 - torch.arange(length, device=mask.device)) % length
    places += length * torch.arange(rows, device=mask.device)[:, None]
    return states.flatten(0, 1).index_select(0, places.flatten()).view_as(states)


def rows_at(vectors: Tensor, places: Tensor) -> Tensor:
    """`vectors[places]`, whose backward pass would be slower."""
    return vectors.index_select(0, places.flatten().to(vectors.device)).view(*places.shape, vectors.shape[-1])
