"""Frozen linear layers in 8-bit integers, which x86 multiplies two to three times as fast.

Each token is scaled on its own, because T5 gives a few tokens huge activations that would drown
the rest; a result then does not depend on its batch either. In training, the gradient goes back
through the transposed weights in the same way (after SwitchBack, Wortsman et al., 2023).
"""

import platform
import warnings
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

WEIGHT_RANGE = 63  # seven bits, so that AVX2's sums of two products cannot saturate


class Int8Linear(nn.Module):
    weight = None  # transformers looks here for a type to cast to

    def __init__(self, weight: Tensor, *, trainable_input: bool = False) -> None:
        super().__init__()
        self.packed = _pack(weight)
        self.packed_transpose = _pack(weight.T) if trainable_input else None

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad:
            outputs: Tensor = _Product.apply(inputs, self)  # type: ignore[no-untyped-call]
            return outputs
        return _multiply(inputs, self.packed)


def quantise(module: nn.Module, *, trainable_input: bool = False) -> None:
    """Replace every frozen linear layer inside `module`."""
    for name, child in list(module.named_children()):
        if isinstance(child, nn.Linear) and not child.weight.requires_grad:
            setattr(module, name, Int8Linear(child.weight, trainable_input=trainable_input))
        else:
            quantise(child, trainable_input=trainable_input)


@cache
def supported() -> bool:
    """Whether this machine has the kernels. Elsewhere (Arm, Apple silicon) float32 is used."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    try:
        identity = torch.eye(8)
        return torch.allclose(Int8Linear(identity)(identity), identity, atol=0.01)
    except (RuntimeError, AttributeError):
        return False


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        context.layer = layer
        return _multiply(inputs, layer.packed)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _multiply(gradients[0], context.layer.packed_transpose), None


def _pack(weight: Tensor) -> Any:
    weight = weight.detach().contiguous()  # (outputs, inputs)
    scales = weight.abs().amax(dim=1).clamp_min(1e-12) / WEIGHT_RANGE
    zeros = torch.zeros(len(weight), dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):  # torch announces a move of these operators
        integers = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        return torch.ops.quantized.linear_prepack(integers, None)


def _multiply(inputs: Tensor, packed: Any) -> Tensor:
    high, low = inputs.amax(dim=-1, keepdim=True), inputs.amin(dim=-1, keepdim=True)
    scale = torch.maximum(high, -low).clamp_min(1e-20)  # (…, tokens, 1)
    outputs: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
        inputs / scale, 1 / 127, 128, packed
    )
    return outputs.mul_(scale)
