"""The layers of T5 (Raffel et al., 2020), with LoRA (Hu et al., 2022) on their matrices.

Attributes have the names that the pretrained checkpoint uses, such as `SelfAttention.q`. The states
of a whole batch are one matrix (tokens, width) with no padding; only attention pads them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from . import int8


@dataclass(frozen=True)
class T5Sizes:
    """The sizes of the layers, and the rate of dropout."""

    width: int
    heads: int
    head_width: int
    hidden_width: int  # of the feed-forward layers
    dropout: float


@dataclass(frozen=True)
class Packing:
    """Where the tokens of several sequences lie in the one matrix of states."""

    places: Tensor  # (sequences, longest): each token's row; padding repeats row 0
    is_token: Tensor  # (sequences, longest)
    unpadded: Tensor  # (tokens,): each token's place in the flattened padded batch

    @classmethod
    def of(cls, lengths: Sequence[int], device: torch.device) -> "Packing":
        """For sequences of these lengths, laid end to end."""
        is_token = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        places = torch.zeros(is_token.shape, dtype=torch.long)
        places[is_token] = torch.arange(sum(lengths))
        unpadded = is_token.flatten().nonzero()[:, 0]
        return cls(places.to(device), is_token.to(device), unpadded.to(device))


class Matrix(nn.Module):
    """A linear layer. With LoRA its weight is frozen, and it learns a low-rank change B·A."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(outputs, inputs))
        self.lora_scale = 0.0
        self.is_quantised = False

    def add_lora(self, rank: int, scale: float) -> None:
        """B starts at zero, so the layer starts as it was."""
        outputs, inputs = self.weight.shape
        self.lora_A = nn.ModuleDict({"default": nn.Linear(inputs, rank, bias=False)})
        self.lora_B = nn.ModuleDict({"default": nn.Linear(rank, outputs, bias=False)})
        nn.init.zeros_(self.lora_B.get_parameter("default.weight"))
        self.lora_scale = scale

    def quantise(self) -> None:
        """Keep the frozen weight in 8 bits only."""
        integers, transposed, scales = int8.prepare(self.weight.detach())
        del self.weight
        self.integers, self.transposed = nn.Buffer(integers), nn.Buffer(transposed)
        self.scales = nn.Buffer(scales)
        self.is_quantised = True

    def forward(self, inputs: Tensor) -> Tensor:
        if self.is_quantised:
            outputs = int8.linear(inputs.float(), self.integers, self.transposed, self.scales)
        else:
            outputs = inputs @ self.weight.T
        if self.lora_scale:
            outputs = outputs + self.lora_B["default"](
                self.lora_A["default"](inputs) * self.lora_scale
            )
        return outputs


class AttentionLayer(nn.Module):
    """Multi-head attention. As in T5, the scores are not scaled."""

    def __init__(self, sizes: T5Sizes) -> None:
        super().__init__()
        self.heads = sizes.heads
        inner = sizes.heads * sizes.head_width
        self.q, self.k, self.v = (Matrix(sizes.width, inner) for _ in range(3))
        self.o = Matrix(inner, sizes.width)

    def forward(
        self,
        states: Tensor,
        packing: Packing,
        source: Tensor | None,
        source_places: Tensor,
        bias: Tensor,
    ) -> Tensor:
        """Each token of `states` reads the tokens of `source` that belong to its sequence.

        Without a source, the tokens read each other: that is self-attention.
        """
        if source is None:
            source = states
        queries = self._by_head(self.q(states), packing.places)
        keys = self._by_head(self.k(source), source_places)
        values = self._by_head(self.v(source), source_places)
        weights = (queries @ keys.transpose(2, 3) + bias).softmax(dim=-1)  # (…, queries, keys)
        read = (weights @ values).transpose(1, 2).flatten(2)  # (sequences, queries, inner)
        outputs: Tensor = self.o(read.flatten(0, 1).index_select(0, packing.unpadded))
        return outputs

    def _by_head(self, states: Tensor, places: Tensor) -> Tensor:
        """(sequences, heads, longest, head width)"""
        padded = states.index_select(0, places.flatten())
        return padded.view(*places.shape, self.heads, -1).transpose(1, 2)


class FeedForwardLayer(nn.Module):
    """The gated feed-forward layer (GEGLU), applied to each token alone."""

    def __init__(self, sizes: T5Sizes) -> None:
        super().__init__()
        self.wi_0 = Matrix(sizes.width, sizes.hidden_width)
        self.wi_1 = Matrix(sizes.width, sizes.hidden_width)
        self.wo = Matrix(sizes.hidden_width, sizes.width)

    def forward(self, states: Tensor) -> Tensor:
        outputs: Tensor = self.wo(_gelu(self.wi_0(states)) * self.wi_1(states))
        return outputs


class Sublayer(nn.Module):
    """Normalise the states, transform them, and add the result back."""

    def __init__(self, name: str, transform: nn.Module, sizes: T5Sizes) -> None:
        super().__init__()
        self.layer_norm = nn.RMSNorm(sizes.width, eps=1e-6)
        self.name = name
        self.add_module(name, transform)

    def forward(self, states: Tensor, kept: Tensor, *context: object) -> Tensor:
        """`kept` is dropout's factor, and `context` is what else the transform takes."""
        change: Tensor = getattr(self, self.name)(self.layer_norm(states), *context)
        return states + kept * change


class T5Block(nn.Module):
    """Self-attention; in the decoder, attention on the story; then the feed-forward layer."""

    def __init__(self, sizes: T5Sizes, *, is_decoder: bool) -> None:
        super().__init__()
        self.layer = nn.ModuleList([Sublayer("SelfAttention", AttentionLayer(sizes), sizes)])
        if is_decoder:
            self.layer.append(Sublayer("EncDecAttention", AttentionLayer(sizes), sizes))
        self.layer.append(Sublayer("DenseReluDense", FeedForwardLayer(sizes), sizes))

    def forward(
        self,
        states: Tensor,
        packing: Packing,
        bias: Tensor,
        kept: Tensor,
        story: tuple[Tensor, Tensor, Tensor] | None = None,
    ) -> Tensor:
        """`kept` is dropout's factor for each sublayer. `story` has states, places and a bias."""
        states = self.layer[0](states, kept[0], packing, None, packing.places, bias)
        if story is not None:
            states = self.layer[1](states, kept[1], packing, *story)
        outputs: Tensor = self.layer[-1](states, kept[-1])
        return outputs


def _gelu(inputs: Tensor) -> Tensor:
    """GELU's tanh form, written with the sigmoid, which is several times as fast on a CPU."""
    return inputs * torch.sigmoid(inputs * (1.5957691 + 0.0713548 * inputs * inputs))
