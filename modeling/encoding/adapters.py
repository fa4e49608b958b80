"""Fine-tuning by low-rank changes to an encoder's matrices (LoRA, Hu et al. 2021).

The pretrained weights stay fixed, so training runs them in int8 or bf16, and a saved model holds only the changes.
"""

import hashlib
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from modeling.encoding.precision import Hardware, linear_layers

if TYPE_CHECKING:
    from modeling.encoding.pretrained import Transformer


class Change(nn.Module):
    """The matrix `down @ up`, which starts as nothing."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(rank, outputs))


class Changed(nn.Module):
    def __init__(self, fixed: nn.Module, change: Change) -> None:
        super().__init__()
        self.fixed, self.change = fixed, change

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        narrow, up = rows @ self.change.down.to(rows.dtype), self.change.up.to(rows.dtype)
        return torch.addmm(self.fixed(rows), narrow, up).view(*states.shape[:-1], -1)


def matrix_shapes(transformer: "Transformer") -> list[tuple[int, int]]:
    return [(linear.in_features, linear.out_features) for linear in linear_layers(transformer).values()]


def fingerprint(transformer: "Transformer") -> str:
    """Of its pretrained weights, since changes that were learned for one encoder mean nothing to another."""
    first_rows = torch.cat([linear.weight[0] for linear in linear_layers(transformer).values()])
    return hashlib.sha256(first_rows.numpy().tobytes()).hexdigest()[:16]


class Adapters(nn.Module):
    """A change for each linear layer of a transformer. Each method takes one that is as it was loaded."""

    def __init__(self, shapes: list[tuple[int, int]], rank: int) -> None:
        super().__init__()
        self.changes = nn.ModuleList(Change(*shape, rank) for shape in shapes)

    def attach(self, transformer: "Transformer", hardware: Hardware) -> None:
        """For training."""
        names = list(linear_layers(transformer))
        transformer.move_to(hardware, passes_gradients=True)
        self.to(hardware.device)
        for name, change in zip(names, self._changes(), strict=True):
            transformer.set_submodule(name, Changed(transformer.get_submodule(name), change))

    @torch.no_grad()
    def merge(self, transformer: "Transformer", hardware: Hardware) -> None:
        """For prediction, which then costs what the pretrained encoder does."""
        for linear, change in zip(linear_layers(transformer).values(), self._changes(), strict=True):
            linear.weight.data = torch.addmm(linear.weight, change.up.cpu().T, change.down.cpu().T)
        transformer.move_to(hardware)

    def _changes(self) -> list[Change]:
        return [change for change in self.changes if isinstance(change, Change)]
