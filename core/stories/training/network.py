"""flan-t5 (Chung et al., 2022) in torch, cut down to learn equations. Only training uses it.

It departs from the stock model in four ways: the output layer keeps only the rows of the equation's
symbols; the decoder has embeddings of its own for them; the softmax covers only the symbols that
the grammar allows; and dropout applies to each sublayer's output, and not inside it.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from ..grammar import Grammar
from ..models.positions import position_buckets
from ..models.vocabulary import StoryTokeniser, TokenisedStory
from .layers import Packing, T5Block, T5Sizes

BLOCKED = -1e9  # the attention bias of padding, and of the steps that lie ahead
PAD_TOKEN = 0  # T5's decoder starts from it


class Stack(nn.Module):
    """The encoder or the decoder."""

    def __init__(self, sizes: T5Sizes, depth: int, *, is_decoder: bool) -> None:
        super().__init__()
        self.is_decoder, self.dropout = is_decoder, sizes.dropout
        self.block = nn.ModuleList(T5Block(sizes, is_decoder=is_decoder) for _ in range(depth))
        self.final_layer_norm = nn.RMSNorm(sizes.width, eps=1e-6)
        first = self.get_submodule("block.0.layer.0.SelfAttention")
        first.relative_attention_bias = nn.Embedding(32, sizes.heads)

    def forward(
        self, states: Tensor, packing: Packing, story: tuple[Tensor, Tensor, Tensor] | None = None
    ) -> Tensor:
        bias = self._bias(packing)
        for block in self.block:
            states = block(states, packing, bias, self._dropout_factors(states), story)
        normed: Tensor = self.final_layer_norm(states)
        return normed

    def _bias(self, packing: Packing) -> Tensor:
        """(sequences or 1, heads, queries, keys)"""
        buckets = position_buckets(packing.places.shape[1], looks_ahead=not self.is_decoder)
        table = self.get_parameter("block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        bias = table[torch.from_numpy(buckets)].permute(2, 0, 1)[None].contiguous()
        if self.is_decoder:
            return bias + torch.full_like(bias, BLOCKED).triu(1)
        return bias + _padding_bias(packing.is_token)

    def _dropout_factors(self, states: Tensor) -> Tensor:
        """(sublayers, tokens, width), or ones. One random 64-bit number serves eight values."""
        sublayers = 3 if self.is_decoder else 2
        if not self.training or not self.dropout:
            return states.new_ones(sublayers, 1, 1)
        shape = (sublayers, len(states), states.shape[1] // 8)
        draws = torch.randint(-(2**63), 2**63 - 1, shape, device=states.device).view(torch.uint8)
        dropped = round(256 * self.dropout)
        return (draws >= dropped) * (256 / (256 - dropped))


class EquationNetwork(nn.Module):
    """T5's encoder and decoder, with an output layer for the symbols of equations."""

    def __init__(self, folder: Path, symbols: Mapping[str, str], dropout: float = 0.0) -> None:
        """The pretrained model in `folder`, ready to write `symbols`."""
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        sizes = T5Sizes(
            config["d_model"], config["num_heads"], config["d_kv"], config["d_ff"], dropout
        )
        pretrained = load_file(folder / "model.safetensors")
        with torch.device("meta"):
            self.encoder = Stack(sizes, config["num_layers"], is_decoder=False)
            self.decoder = Stack(sizes, config["num_decoder_layers"], is_decoder=True)
        self.load_state_dict({key: pretrained[key] for key in self.state_dict()}, assign=True)

        self.tokeniser = StoryTokeniser(folder, symbols)
        rows = list(self.tokeniser.token_ids.values())
        self.words = nn.Buffer(pretrained["shared.weight"], persistent=False)
        self.embeddings = nn.Parameter(self.words[[*rows, PAD_TOKEN]])
        self.head = nn.Parameter(pretrained.get("lm_head.weight", self.words)[rows])

    def log_probabilities(
        self,
        stories: Sequence[TokenisedStory],
        owners: Sequence[int],
        spellings: Sequence[Sequence[str]],
        grammars: Sequence[Grammar],
    ) -> Tensor:
        """The log-probability of each of `spellings`. `owners` gives the index of each one's story
        and grammar, so a story is encoded once, however many equations are scored against it."""
        device, symbol_ids = self.head.device, self.tokeniser.symbol_ids
        story_packing = Packing.of([len(story.ids) for story in stories], device)
        tokens = [token for story in stories for token in story.ids]
        encoded = self.encoder(self.words[tokens], story_packing)  # (tokens, width)

        inputs, targets, allowed = [], [], []
        for owner, spelled in zip(owners, spellings, strict=True):
            ids = [symbol_ids[symbol] for symbol in spelled]
            inputs += [self.tokeniser.start_id, *ids[:-1]]
            targets += ids
            for step in range(len(spelled)):
                choices = set(grammars[owner].allowed(spelled[:step]))
                allowed.append([symbol in choices for symbol in symbol_ids])

        packing = Packing.of([len(spelled) for spelled in spellings], device)
        rows = list(owners)
        story = (encoded, story_packing.places[rows], _padding_bias(story_packing.is_token[rows]))
        decoded = self.decoder(self.embeddings[inputs], packing, story)  # (steps, width)
        with torch.autocast(device.type, enabled=False):
            logits = decoded.float() @ self.head.T  # (steps, symbols)
        logits = logits.masked_fill(~torch.tensor(allowed, device=device), -torch.inf)
        by_step: Tensor = logits.log_softmax(dim=1)[range(len(targets)), targets]
        return (by_step[packing.places] * packing.is_token).sum(dim=1)


def _padding_bias(is_token: Tensor) -> Tensor:
    """(sequences, 1, 1, keys)"""
    return torch.where(is_token, 0.0, BLOCKED)[:, None, None]
