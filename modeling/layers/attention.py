"""Attention that never holds its whole matrix: by flash-attn on a GPU that has it, else by torch's SDPA."""

from functools import cache
from importlib.util import find_spec

import torch
from torch import Tensor, nn
from torch.nn import functional

FIRST_GPU_WITH_FLASH = (8, 0)
WIDEST_FLASH_HEAD = 256


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor, n_heads: int) -> Tensor:
    """Three of [batch, n, width], with one mask for all -> [batch, n, width]."""
    parts = [own.to(values.dtype).unflatten(-1, (n_heads, -1)) for own in (queries, keys, values)]
    if values.dtype == torch.bfloat16 and parts[0].shape[-1] <= WIDEST_FLASH_HEAD and _can_flash(values.device):
        return _flash(parts, mask).flatten(2)
    # On a CPU, SDPA's backward pass is much slower in bf16.
    query, key, value = (own.transpose(1, 2).to(own.dtype if own.is_cuda else torch.float32) for own in parts)
    with torch.autocast(values.device.type, enabled=False):
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
    return attended.transpose(1, 2).flatten(2)


class Attention(nn.Module):
    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.query, self.key_and_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, asking: Tensor, read: Tensor, mask: Tensor) -> Tensor:
        keys, values = self.key_and_value(read).chunk(2, -1)
        attended: Tensor = self.output(attend(self.query(asking), keys, values, mask, self.n_heads))
        return attended


@cache
def _can_flash(device: torch.device) -> bool:
    is_able = device.type == "cuda" and torch.cuda.get_device_capability(device) >= FIRST_GPU_WITH_FLASH
    return is_able and find_spec("flash_attn") is not None


def _flash(parts: list[Tensor], mask: Tensor) -> Tensor:
    from flash_attn import flash_attn_varlen_func

    bounds, longest = functional.pad(mask.sum(1).cumsum(0), (1, 0)).int(), mask.shape[1]
    packed = flash_attn_varlen_func(*(own[mask] for own in parts), bounds, bounds, longest, longest)
    return torch.zeros_like(parts[0]).index_put((mask,), packed)
