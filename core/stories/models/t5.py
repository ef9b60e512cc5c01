"""A fine-tuned T5, ready to answer. It keeps nothing of one story for the next."""

import json
from collections.abc import Mapping, Sequence
from itertools import count

import torch
from safetensors.torch import load
from torch import Tensor, nn

from ...data import hub
from ...errors import ArtefactError
from ...progress import Progress, silent
from ...serving.memory import give_back
from ...serving.model_queue import in_turn
from ..beam_search import beam_search
from ..equations import Equation
from ..grammar import Grammar, spelling
from ..masking import Story
from ..training.examples import Recipe
from . import int8
from .network import START, SYMBOL_IDS, EquationNetwork, KeysAndValues, Memory, constrain
from .proposals import WIDTH, Attention, Search

EQUATIONS_AT_ONCE = 64


class T5Model:
    def __init__(
        self,
        name: str,
        recipe: Recipe,
        weights: bytes,
        calibration: tuple[float, ...] = (),
        *,
        quantise: bool = True,
        progress: Progress = silent,
    ) -> None:
        self.name, self.calibration, self.extended = name, calibration, recipe.extended
        self.quantised = quantise and int8.supported()
        folder = hub.fetch(recipe.base_model, progress, instead="tfidf")
        blocks, done = 2 * json.loads((folder / "config.json").read_bytes())["num_layers"], count(1)
        progress(f"Loading {name}", 0, blocks)
        trained = load(weights)

        def finish(prefix: str, block: nn.Module) -> None:
            _absorb(block.requires_grad_(False), f"{prefix}.", trained, recipe.lora_scale)
            if self.quantised:
                int8.quantise(block)
                give_back()
            progress(f"Loading {name}", next(done), blocks)

        with hub.loading:
            self.network = EquationNetwork(folder, finish=finish).requires_grad_(False)
        _absorb(self.network, "", trained, recipe.lora_scale)

    @in_turn
    @torch.inference_mode()
    def search(self, story: Story, width: int = WIDTH) -> Search:
        grammar = Grammar.of(story, extended=self.extended)
        rows: dict[tuple[str, ...], int] = {}  # where each branch of the last step lies in `past`
        past: KeysAndValues = []

        def step(prefixes: Sequence[tuple[str, ...]]) -> list[Mapping[str, float]]:
            nonlocal rows, past
            parents = [rows[prefix[:-1]] for prefix in prefixes if prefix]
            past = [(keys[parents], values[parents]) for keys, values in past if parents]
            inputs = torch.tensor([[SYMBOL_IDS[p[-1]] if p else START] for p in prefixes])
            decoded = self.network.decode(inputs, memory, past)
            rows, past = {prefix: row for row, prefix in enumerate(prefixes)}, decoded.past
            allowed = [grammar.allowed(prefix) for prefix in prefixes]
            chances = constrain(decoded.logits.double(), allowed)[:, 0].exp().tolist()
            return [
                {symbol: row[SYMBOL_IDS[symbol]] for symbol in choices}
                for row, choices in zip(chances, allowed, strict=True)
            ]

        memory = self._read(story)
        return beam_search(step, width)

    @in_turn
    @torch.inference_mode()
    def probabilities(self, story: Story, equations: Sequence[Equation]) -> list[float]:
        grammar = Grammar.of(story, extended=self.extended)
        writable = [equation for equation in equations if grammar.accepts(equation)]
        found: dict[Equation, float] = {}
        memory = self._read(story)
        for at in range(0, len(writable), EQUATIONS_AT_ONCE):
            part = writable[at : at + EQUATIONS_AT_ONCE]
            spellings = [spelling(equation) for equation in part]
            scores = self.network.log_probabilities(memory, spellings, [grammar] * len(part))
            found |= zip(part, scores.double().sum(1).exp().tolist(), strict=True)
        return [found.get(equation, 0.0) for equation in equations]

    @in_turn
    @torch.inference_mode()
    def attention(self, story: Story, equation: Equation) -> Attention:
        """Where the decoder looked as it wrote each symbol. The end-of-text token, on which
        idle heads rest, is left out."""
        written, words = spelling(equation), tuple(story.prompt.split())
        inputs = torch.tensor([[START, *(SYMBOL_IDS[symbol] for symbol in written[:-1])]])
        by_token = self.network.decode(inputs, self._read(story)).attention[0, :, :-1]
        owners = torch.tensor(self.network.tokenize(story).words)
        by_word = torch.zeros(len(written), len(words)).index_add(1, owners, by_token)
        weights = by_word / by_word.sum(1, keepdim=True)
        return Attention(words, written, tuple(map(tuple, weights.tolist())))

    def _read(self, story: Story) -> Memory:
        return self.network.encode([self.network.tokenize(story)])


def _absorb(module: nn.Module, prefix: str, trained: dict[str, Tensor], lora_scale: float) -> None:
    """Move the weights under `prefix` into `module`: LoRA pairs are added to their matrix."""
    own = {
        key.removeprefix(prefix): trained.pop(key) for key in [*trained] if key.startswith(prefix)
    }
    try:
        for key, tensor in own.items():
            layer, lora, _ = key.partition(".lora_A.")
            if lora:
                up = own[key.replace(".lora_A.", ".lora_B.")].float()
                module.get_parameter(f"{layer}.weight").addmm_(up, tensor.float(), alpha=lora_scale)
            elif ".lora_B." not in key:
                module.get_parameter(key).copy_(tensor)
    except (AttributeError, KeyError, RuntimeError) as error:
        raise ArtefactError(f"The weights {prefix + key!r} do not fit their base model.") from error
