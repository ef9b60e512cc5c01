"""A frozen matrix in 8-bit integers, which x86 processors multiply two to four times as fast.

Each token is scaled on its own, because T5 gives a few tokens huge activations that would drown
the rest; a result then does not depend on its batch either. The gradient goes back through the
transposed weights in the same way (after SwitchBack, Wortsman et al., 2023).
"""

from typing import Any

import torch
from torch import Tensor
from torch.utils.weak import WeakTensorKeyDictionary

LARGEST = 127
# Without AVX-512 VNNI, a processor adds two products in 16 bits. Weights of 7 bits keep the sum in.
LARGEST_WEIGHT_WITHOUT_VNNI = 63
UNSIGNED_ZERO = 128  # oneDNN takes its inputs from 0 to 255

_HAS_AVX2 = bool(torch.cpu.get_capabilities().get("avx2"))
_HAS_VNNI = bool(torch.cpu.get_capabilities().get("avx512_vnni"))
_packed = WeakTensorKeyDictionary()  # each matrix in the layout that oneDNN reads fastest


def is_fast() -> bool:
    """Whether this processor has the instructions (AVX2 or later). Elsewhere float32 is faster."""
    return _HAS_AVX2


def prepare(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A matrix (out, in) as `linear` takes it: its integers, their transpose, and row scales."""
    integers, scales = _quantise(weight, LARGEST if _HAS_VNNI else LARGEST_WEIGHT_WITHOUT_VNNI)
    return integers, integers.T.contiguous(), scales


def linear(inputs: Tensor, integers: Tensor, transposed: Tensor, scales: Tensor) -> Tensor:
    """`inputs` (tokens, in) times the transpose of a matrix that `prepare` made ready."""
    outputs: Tensor = _Int8Product.apply(inputs, integers, transposed, scales)  # type: ignore[no-untyped-call]
    return outputs


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, inputs: Tensor, integers: Tensor, transposed: Tensor, scales: Tensor
    ) -> Tensor:
        context.save_for_backward(transposed, scales)
        return _times_transpose(inputs, integers) * scales.T

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        transposed, scales = context.saved_tensors
        return _times_transpose(gradients[0] * scales.T, transposed), None, None, None


def _quantise(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Each row as integers up to ±`largest`, and the scale (rows, 1) that gives it back."""
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_min(1e-20) / largest
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


def _times_transpose(rows: Tensor, integers: Tensor) -> Tensor:
    row_integers, row_scales = _quantise(rows, LARGEST)
    if _HAS_VNNI or not _HAS_AVX2:
        return torch._int_mm(row_integers, integers.T) * row_scales
    product: Tensor = _avx2_product((row_integers.float() + UNSIGNED_ZERO).byte(), integers)
    return product * row_scales


@torch.library.custom_op("show_your_work::avx2_product", mutates_args=())
def _avx2_product(rows: Tensor, integers: Tensor) -> Tensor:
    """oneDNN's product, as an operator of our own, which `torch.compile` calls as it stands."""
    if integers not in _packed:
        _packed[integers] = torch.ops.onednn.qlinear_prepack(integers, None)
    product: Tensor = torch.ops.onednn.qlinear_pointwise(
        qx=rows,
        x_scale=1.0,
        x_zero_point=UNSIGNED_ZERO,
        qw=_packed[integers],
        w_scale=torch.ones(len(integers)),
        w_zero_point=torch.zeros(len(integers), dtype=torch.long),
        bias=None,
        output_scale=1.0,
        output_zero_point=0,
        output_dtype=torch.float32,
        post_op_name="none",
        post_op_args=[],
        post_op_algorithm="",
    )
    return product


@_avx2_product.register_fake
def _shape_of_avx2_product(rows: Tensor, integers: Tensor) -> Tensor:
    return rows.new_empty(rows.shape[0], integers.shape[0], dtype=torch.float32)
