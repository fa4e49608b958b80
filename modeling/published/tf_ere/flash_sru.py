"""Bi-FLASH-SRU: the `sru` package's SRU++, with its attention fused."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from modeling.layers.attention import attend
from modeling.layers.dropout import Dropout
from modeling.published.tf_ere.compiling import import_sru

N_LAYERS = 4
N_HEADS = 16
ATTENTION_EVERY = 2
GATE_HELD_OPEN = 1e4


class BiSru(nn.Module):
    """With both options off it is plain SRU++, which has the same weights and gives the same states."""

    def __init__(
        self,
        width: int,
        attention_width: int,
        dropout: float,
        *,
        fuses_attention: bool = True,
        has_own_recurrence: bool = True,
    ) -> None:
        super().__init__()
        self.stack = import_sru().SRUpp(
            width,
            width // 2,
            attention_width,
            num_layers=N_LAYERS,
            num_heads=N_HEADS,
            attention_every_n_layers=ATTENTION_EVERY,
            bidirectional=True,
            dropout=dropout,
        )
        for cell in self.stack.rnn_lst:
            if has_own_recurrence:
                cell.apply_recurrence = partial(_recur, cell, cell.apply_recurrence)
                cell.transform_module.dropout = Dropout(dropout)
            if fuses_attention and hasattr(cell.transform_module, "num_heads"):
                cell.transform_module.forward = partial(_attend, cell.transform_module)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """[batch, n, width] -> [batch, n, width], with zeros for padding."""
        read: Tensor = self.stack(states.transpose(0, 1).float(), mask_pad=~mask.T.contiguous())[0]
        return read.transpose(0, 1)


def _attend(plain: Any, states: Tensor, mask_pad: Tensor, **unused: None) -> Tensor:
    queries = plain.linear1(states).transpose(0, 1)
    keys, values = plain.linear2(queries).chunk(2, -1)
    attended = attend(queries, keys, values, ~mask_pad.T, plain.num_heads) * plain.alpha + queries
    gates: Tensor = plain.linear3(plain.dropout(plain.layer_norm(attended)).transpose(0, 1))
    return gates


def _recur(cell: Any, plain: Any, *arguments: Any) -> Any:
    """Only the package's prediction on a CPU will do. Its training there grows with the square of the length, and its
    CUDA kernels no longer compile.
    """
    gates, weights, inputs, _, _, kept, is_padding = arguments
    if not (inputs.is_cuda or torch.is_grad_enabled()):
        return plain(*arguments)
    shape, is_padding = (*inputs.shape[:2], 2, -1), is_padding[..., None, None]
    fresh, forget, reset = (_in_reading_order(own.view(shape)) for own in gates.unflatten(-1, (-1, 3)).unbind(-1))
    (forget_weight, reset_weight), (forget_bias, reset_bias) = weights.view(2, 2, -1), cell.bias.view(2, 2, -1)
    forget = (forget + forget_bias).masked_fill(_in_reading_order(is_padding.expand(-1, -1, 2, 1)), GATE_HELD_OPEN)
    cells = _cell_states(fresh.float(), forget, forget_weight)
    share = _in_reading_order(torch.addcmul(reset + reset_bias, cells[:-1], reset_weight).sigmoid())
    share = share if kept is None else share * kept.view(shape[1:])
    states = torch.lerp(inputs.view(shape), _in_reading_order(cells[1:]), share).masked_fill(is_padding, 0)
    return states.flatten(2), cells[-1].flatten(1)


def _in_reading_order(states: Tensor) -> Tensor:
    """Turns the second direction of [n, batch, 2, width] round, so that both are read in one pass."""
    onward, backward = states.unbind(2)
    return torch.stack([onward, backward.flip(0)], 2)


class _CellStates(torch.autograd.Function):
    """c = f c' + (1 - f) u, where f = σ(g + v c'): [n, ...] -> [n + 1, ...], from a first state of zeros."""

    @staticmethod
    def forward(context: Any, fresh: Tensor, forget: Tensor, weight: Tensor) -> Tensor:
        cells, shares = fresh.new_zeros(len(fresh) + 1, *fresh.shape[1:]), forget.clone()
        for before, after, new, share in zip(cells[:-1], cells[1:], fresh, shares, strict=True):
            torch.lerp(new, before, share.addcmul_(before, weight).sigmoid_(), out=after)
        context.save_for_backward(cells, shares, fresh, weight)
        return cells

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        cells, shares, fresh, weight = context.saved_tensors
        by_gate = (cells[:-1] - fresh) * shares * (1 - shares)
        total, by_before = gradient[1:].clone(), torch.addcmul(shares, by_gate, weight).unbind()
        rows = total.unbind()
        for step in range(len(rows) - 1, 0, -1):
            rows[step - 1].addcmul_(rows[step], by_before[step])
        of_forget = total * by_gate
        return total * (1 - shares), of_forget, (of_forget * cells[:-1]).sum((0, 1))


_cell_states: Callable[[Tensor, Tensor, Tensor], Tensor] = _CellStates.apply
