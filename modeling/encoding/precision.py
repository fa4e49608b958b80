"""Run a frozen encoder in the fastest number format that this machine has."""

import warnings
from typing import Literal

import torch
from torch import Tensor, nn

Precision = Literal["fp32", "bf16", "int8"]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fastest_precision(device: torch.device) -> Precision:
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    # Emulated bf16 is six times slower than fp32, so it needs the instructions.
    features = torch.cpu.get_capabilities()
    if features.get("avx512_bf16") or features.get("amx_bf16"):
        return "bf16"
    return "int8" if features.get("avx2") else "fp32"


class Int8Linear(nn.Module):
    """An int8 linear layer that scales each token alone.

    Torch scales a whole batch at once, so one outlying token costs all the others their precision.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        linear.register_parameter("bias", None)
        with warnings.catch_warnings(action="ignore"):  # deprecated, which is why torch is pinned
            from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

            self.product = quantize_dynamic(nn.Sequential(linear), {nn.Linear: per_channel_dynamic_qconfig})

    def forward(self, states: Tensor) -> Tensor:
        scale = states.abs().amax(-1, keepdim=True).clamp_(min=1e-6)
        product: Tensor = self.product(states / scale)
        return product.mul_(scale) if self.bias is None else torch.addcmul(self.bias, product, scale)


def convert(network: nn.Module, precision: Precision) -> None:
    if precision == "bf16":
        network.to(torch.bfloat16)
    elif precision == "int8":
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear):
                    setattr(parent, name, Int8Linear(child))
