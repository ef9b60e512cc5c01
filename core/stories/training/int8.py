"""A frozen matrix in 8-bit integers, which recent x86 processors multiply several times as fast.

Each token is scaled on its own, because T5 gives a few tokens huge activations that would drown
the rest; a result then does not depend on its batch either. The gradient goes back through the
transposed weights in the same way (after SwitchBack, Wortsman et al., 2023).
"""

from typing import Any

import torch
from torch import Tensor


def is_fast() -> bool:
    """Whether this processor has the instructions (AVX-512 VNNI). Elsewhere float32 is faster."""
    return bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as integers from -127 to 127, and the scale (rows, 1) that gives it back."""
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_min(1e-20) / 127
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


def linear(inputs: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
    """`inputs` (tokens, in) times the transpose of a matrix (out, in) that `quantise` made."""
    outputs: Tensor = _Int8Product.apply(inputs, integers, scales)  # type: ignore[no-untyped-call]
    return outputs


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
        context.save_for_backward(integers, scales)
        return _multiply(inputs, integers.T) * scales.T

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        integers, scales = context.saved_tensors
        return _multiply(gradients[0] * scales.T, integers), None, None


def _multiply(rows: Tensor, integers: Tensor) -> Tensor:
    row_integers, row_scales = quantise(rows)
    return torch._int_mm(row_integers, integers) * row_scales
