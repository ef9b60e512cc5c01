"""flan-t5 (Chung et al., 2022), cut down to write equations.

It departs from the stock model in three ways, all to spend no time on spelling or padding: each
placeholder, operator and bracket is one token; the output layer keeps only those rows; and the
decoder projects a story once, however many equations are scored against it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...errors import InputError
from ..grammar import END, LITERALS, PLACEHOLDERS, SYMBOLS, Grammar
from ..masking import Story

MAX_TOKENS = 256
START = len(SYMBOLS)
SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}

# The pretrained token that each symbol starts from. Placeholders are numerals, in the story too.
_LITERAL_WORDS = (
    "one two three four five six seven eight Ten twelve 16 24 25 30 52 60 100 year 1000"
)
_TOKENS = (
    {END: "</s>", "(": "▁(", ")": ")", "+": "▁+", "-": "-", "*": "▁*", "/": "/"}
    | {"//": "▁//", "/^": "▁up", "%": "%"}
    | {symbol: f"▁{index + 2}" for index, symbol in enumerate(PLACEHOLDERS)}
    | {symbol: f"▁{word}" for symbol, word in zip(LITERALS, _LITERAL_WORDS.split(), strict=True)}
)

KeysAndValues = list[tuple[Tensor, Tensor]]  # a pair a layer, each (rows, heads, tokens, width)


@dataclass(frozen=True)
class Encoding:
    ids: list[int]  # ends with </s>
    words: list[int]  # for each token but the last, its word in the prompt


@dataclass(frozen=True)
class Memory:
    """Stories as the decoder sees them."""

    layers: KeysAndValues
    padding: Tensor  # (stories, 1, 1, tokens): 0, or -inf where there is no token

    def select(self, rows: Tensor) -> "Memory":
        return Memory([(k[rows], v[rows]) for k, v in self.layers], self.padding[rows])


@dataclass(frozen=True)
class Decoded:
    logits: Tensor  # (rows, steps, symbols)
    attention: Tensor  # (rows, steps, tokens): on the story, mean over the upper layers' heads
    past: KeysAndValues


class EquationNetwork(nn.Module):
    embeddings: Tensor

    def __init__(
        self,
        folder: Path,
        dropout: float = 0.0,
        finish: Callable[[str, nn.Module], None] | None = None,
    ) -> None:
        """Read the pretrained weights a block at a time. `finish` gets each block, with its name,
        before the next is read: if it shrinks them, the whole model is never in memory at once."""
        from transformers import T5Config, T5ForConditionalGeneration

        super().__init__()
        with torch.device("meta"):
            config = T5Config.from_pretrained(folder, dropout_rate=dropout)
            t5: Any = T5ForConditionalGeneration(config)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.encoder, self.decoder = t5.encoder, t5.decoder
        vocabulary = self.tokenizer.get_vocab()
        self.token_ids = {symbol: vocabulary[token] for symbol, token in _TOKENS.items()}
        rows = [self.token_ids[symbol] for symbol in SYMBOLS]

        file = folder / "model.safetensors"
        with safe_open(file, "pt") as stored:  # mapped: only the rows that are used take memory
            words = stored.get_tensor("shared.weight")
            tied = "lm_head.weight" not in stored.keys()  # noqa: SIM118
            self.head = nn.Parameter((words if tied else stored.get_tensor("lm_head.weight"))[rows])
        self.encoder.embed_tokens = nn.Embedding.from_pretrained(words)
        self.decoder.embed_tokens = None
        embeddings = words[[*rows, config.decoder_start_token_id]]
        self.register_buffer("embeddings", embeddings, persistent=False)
        for side in ("encoder", "decoder"):
            stack = getattr(self, side)
            _read(stack.final_layer_norm, f"{side}.final_layer_norm", file)
            for depth, block in enumerate(stack.block):
                _read(block, name := f"{side}.block.{depth}", file)
                block.layer[-1].DenseReluDense.act = nn.GELU("tanh")  # the same, in one pass
                if finish:
                    finish(name, block)
        self.eval()

    def tokenize(self, story: Story) -> Encoding:
        ids: list[int] = []
        words: list[int] = []
        blank = self.tokenizer.token_to_id("▁")
        for place, word in enumerate(story.prompt.replace("<", "(").split()):
            placeholder = re.match(r"n\d+", word)
            rest = word[placeholder.end() :] if placeholder else word
            pieces = self.tokenizer.encode(rest, add_special_tokens=False).ids
            if placeholder:
                pieces = [self.token_ids[placeholder[0]], *(p for p in pieces if p != blank)]
            ids += pieces
            words += [place] * len(pieces)
        if len(ids) >= MAX_TOKENS:
            raise InputError(
                f"The story is too long for the model: {len(ids) + 1} tokens, and it reads "
                f"{MAX_TOKENS} at most. Nothing was cut; shorten it."
            )
        return Encoding([*ids, self.token_ids[END]], words)

    def encode(self, encodings: Sequence[Encoding]) -> Memory:
        ids = pad_sequence([torch.tensor(e.ids) for e in encodings], batch_first=True)
        ids = ids.to(self.head.device)  # (stories, tokens), padded with 0
        states = self.encoder(input_ids=ids, attention_mask=ids != 0).last_hidden_state
        attentions = [block.layer[1].EncDecAttention for block in self.decoder.block]
        layers = [(_heads(a, a.k(states)), _heads(a, a.v(states))) for a in attentions]
        return Memory(layers, torch.where(ids == 0, -torch.inf, 0.0)[:, None, None])

    def decode(self, inputs: Tensor, memory: Memory, past: KeysAndValues | None = None) -> Decoded:
        """Go on from `past` by `inputs` (rows, steps). The memory has one story, or one a row."""
        known, steps = past[0][0].shape[2] if past else 0, inputs.shape[1]
        first = self.decoder.block[0].layer[0].SelfAttention
        order = first.compute_bias(known + steps, known + steps)  # (1, heads, queries, keys)
        order = (order + torch.full_like(order, -torch.inf).triu(1))[:, :, known:]
        states = self.decoder.dropout(self.embeddings[inputs])  # (rows, steps, model width)
        present, looks = [], []
        for depth, block in enumerate(self.decoder.block):
            own, cross, feed_forward = block.layer
            attention, normed = own.SelfAttention, own.layer_norm(states)
            keys = _heads(attention, attention.k(normed))
            values = _heads(attention, attention.v(normed))
            if past:
                keys = torch.cat([past[depth][0], keys], dim=2)
                values = torch.cat([past[depth][1], values], dim=2)
            present.append((keys, values))
            states = states + own.dropout(_attend(attention, normed, keys, values, order)[0])
            normed = cross.layer_norm(states)
            read, look = _attend(
                cross.EncDecAttention, normed, *memory.layers[depth], memory.padding
            )
            looks.append(look.detach().mean(dim=1))
            states = feed_forward(states + cross.dropout(read))
        states = self.decoder.dropout(self.decoder.final_layer_norm(states))
        return Decoded(states @ self.head.T, torch.stack(looks[len(looks) // 2 :]).mean(0), present)

    def log_probabilities(
        self, memory: Memory, spellings: Sequence[Sequence[str]], grammars: Sequence[Grammar]
    ) -> Tensor:
        """(equations, steps): the log-probability of each symbol, and 0 past an equation's end."""
        rows = [torch.tensor([START, *(SYMBOL_IDS[s] for s in spelled)]) for spelled in spellings]
        ids = pad_sequence(rows, batch_first=True).to(self.head.device)  # padded with END
        allowed = [
            grammar.allowed(spelled[:step]) if step < len(spelled) else (END,)
            for spelled, grammar in zip(spellings, grammars, strict=True)
            for step in range(ids.shape[1] - 1)
        ]
        scores = constrain(self.decode(ids[:, :-1], memory).logits, allowed)
        return scores.gather(2, ids[:, 1:, None]).squeeze(2)


def constrain(logits: Tensor, allowed: Sequence[Sequence[str]]) -> Tensor:
    """Log-probabilities over the allowed symbols alone; `allowed` has an entry for each step."""
    open_ = torch.tensor([[symbol in choices for symbol in SYMBOLS] for choices in allowed])
    return logits.masked_fill(~open_.to(logits.device).view_as(logits), -torch.inf).log_softmax(-1)


def _read(module: nn.Module, name: str, file: Path) -> None:
    with safe_open(file, "pt") as stored:  # copies, so that the mapped pages go with the file
        weights = {key: stored.get_tensor(f"{name}.{key}").clone() for key in module.state_dict()}
    module.load_state_dict(weights, assign=True)


def _heads(attention: Any, states: Tensor) -> Tensor:
    return states.view(*states.shape[:2], attention.n_heads, -1).transpose(1, 2)


def _attend(
    attention: Any, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor
) -> tuple[Tensor, Tensor]:
    queries = _heads(attention, attention.q(states))
    weights = (torch.einsum("rhqw,rhkw->rhqk", queries, keys) + bias).softmax(dim=-1)
    kept = nn.functional.dropout(weights, attention.dropout, attention.training)
    return attention.o(torch.einsum("rhqk,rhkw->rqhw", kept, values).flatten(2)), weights
