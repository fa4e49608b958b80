"""Run an encoder's fixed weights in the fastest number format that this machine has."""

import os
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn

from eventx.messages import EventXError, Message

Precision = Literal["fp32", "bf16", "int8"]

OUT_OF_MEMORY = Message(
    "The GPU ran out of memory even on one window of text. Free it, or hide it with CUDA_VISIBLE_DEVICES=.",
    "即使每次只处理一个文本窗口，GPU 显存仍然不足。请释放显存，或设置 CUDA_VISIBLE_DEVICES= 改用 CPU。",
)

# oneDNN keeps a kernel for each shape that it has met, 1,024 by default. With texts of every length, those small
# blocks come to pin hundreds of megabytes of the heap.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")

# Without VNNI, pairs of products are summed in 16 bits, which 8-bit weights would overflow.
LARGEST_WEIGHT = 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
LARGEST_INPUT = 127
INPUT_ZERO = 128


class Hardware(NamedTuple):
    device: torch.device
    precision: Precision


def choose_hardware(wanted: Precision | Literal["auto"]) -> Hardware:
    if torch.cuda.is_available() and wanted != "int8":
        fastest: Precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
        return Hardware(torch.device("cuda"), fastest if wanted == "auto" else wanted)
    fastest = "int8" if torch.cpu.get_capabilities().get("avx2") else "fp32"
    return Hardware(torch.device("cpu"), fastest if wanted == "auto" else wanted)


class Int8Matrix:
    """Each token is scaled alone, so an outlying one costs the others no precision, and batching changes nothing."""

    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        whole = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)

    def multiply(self, rows: Tensor, bias: Tensor | None = None) -> Tensor:
        """[..., inputs] -> [..., outputs]."""
        largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
        scale = largest.clamp_(min=1e-20) / LARGEST_INPUT
        # By way of int16, which torch converts three times as fast as it does straight to uint8.
        whole = (rows * scale.reciprocal()).add_(INPUT_ZERO + 0.5).to(torch.int16).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, INPUT_ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scale) if bias is None else torch.addcmul(bias, product, scale, out=product)


class Int8Linear(nn.Module):
    """Its weights are fixed. With `passes_gradients`, the layers below it can learn, also at int8's speed."""

    def __init__(self, linear: nn.Linear, *, passes_gradients: bool = False) -> None:
        super().__init__()
        self.bias = None if linear.bias is None else linear.bias.detach().clone()
        self.matrix = Int8Matrix(linear.weight.detach())
        self.transposed = Int8Matrix(linear.weight.detach().T) if passes_gradients else None

    def forward(self, states: Tensor) -> Tensor:
        return _int8_product(states, self) if states.requires_grad else self.matrix.multiply(states, self.bias)


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: Int8Linear) -> Tensor:
        context.transposed = layer.transposed
        return layer.matrix.multiply(states, layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.transposed.multiply(gradient), None


_int8_product: Callable[[Tensor, Int8Linear], Tensor] = _Int8Product.apply


def linear_layers(network: nn.Module) -> dict[str, nn.Linear]:
    return {name: module for name, module in network.named_modules() if isinstance(module, nn.Linear)}


def convert(network: nn.Module, hardware: Hardware, *, passes_gradients: bool = False) -> None:
    if hardware.precision == "int8":
        for name, linear in linear_layers(network).items():
            network.set_submodule(name, Int8Linear(linear, passes_gradients=passes_gradients))
    try:
        network.to(hardware.device, torch.bfloat16 if hardware.precision == "bf16" else torch.float32)
    except torch.OutOfMemoryError:
        raise EventXError(OUT_OF_MEMORY) from None


def mixed_precision(device: torch.device, wanted: Precision | Literal["auto"]) -> torch.autocast:
    """For a model's own layers: bf16, where it is native. A CPU predicts in fp32, so that batching changes nothing."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.is_grad_enabled() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native and wanted != "fp32")


def describe_gpu() -> str:
    """Blank if there is none."""
    if not torch.cuda.is_available():
        return ""
    device = torch.cuda.get_device_properties(0)
    return f"{device.name}, {device.total_memory / 1024**3:.0f} GB"
