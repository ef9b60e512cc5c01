"""Fine-tuning T5 to write equations, by LoRA (Hu et al., 2022) or in full, with checkpoints.

An example may have several labels: all the equations that reach its answer. The loss is the
marginal likelihood, -log Σ p(label), so the model itself weighs them. With one label it is the
usual cross-entropy.
"""

import random
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor

from ...data import hub
from ...errors import InputError
from ...progress import Progress, silent
from ...storage import store
from ..grammar import Grammar, spelling
from ..models.vocabulary import TokenisedStory, symbols_for
from . import int8
from .examples import Recipe, TrainingExample, examples_fingerprint
from .layers import Matrix
from .network import EquationNetwork

CHECKPOINT_SECONDS = 60
BATCHES_SORTED_TOGETHER = 24
WARM_UP_STEPS = 40
COMPILE_FROM_STEPS = 600  # compiling takes minutes, which a shorter run would not win back


@dataclass(frozen=True)
class Trained:
    """What `fit` returns."""

    weights: bytes  # safetensors, in float16
    losses: list[float]  # one a step


def fit(
    name: str,
    recipe: Recipe,
    examples: Sequence[TrainingExample],
    *,
    start: bytes | None = None,
    device: str = "auto",
    progress: Progress = silent,
    curve: Callable[[Sequence[float]], None] = lambda losses: None,
) -> Trained:
    """Train from the weights `start`. The same call after an interruption goes on where it was.

    `name` is its checkpoint's, and `curve` is shown the losses so far after each step.
    """
    torch.manual_seed(recipe.seed)
    processor = _device(device)
    network = _trainable_network(recipe, processor, progress)
    weights = {key: p for key, p in network.named_parameters() if p.requires_grad}
    if start:
        network.load_state_dict(load(start), strict=False)
    optimiser = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), fused=True)
    encodings = [network.tokeniser.tokenise(example.story) for example in examples]
    batches = _batches(encodings, examples, recipe)
    plan = store.fingerprint([repr(asdict(recipe)), examples_fingerprint(examples), start or b""])
    checkpoint = _Checkpoint(f"checkpoints/stories/{name}", plan, weights, optimiser)
    losses = checkpoint.restore()
    if len(batches) >= COMPILE_FROM_STEPS and processor.type == "cpu" and shutil.which("g++"):
        _compile(network)
    saved, restored = time.monotonic(), len(losses)
    for step in range(restored, len(batches)):
        torch.manual_seed(recipe.seed + step)  # the same dropout, resumed or not
        optimiser.param_groups[0]["lr"] = _learning_rate(recipe, step, len(batches))
        batch = batches[step]
        with torch.autocast("cpu", enabled=_has_fast_bfloat16(processor)):
            loss = _loss(
                network, [examples[i] for i in batch], [encodings[i] for i in batch], recipe
            )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            checkpoint.save(losses)
            saved = time.monotonic()
        curve(losses)
        try:
            progress(f"Training {name}", step + 1, len(batches))
        except BaseException:  # a cancellation, between two steps: none of them need be lost
            checkpoint.save(losses)
            raise
    if len(losses) > restored:
        checkpoint.save(losses)
    return Trained(save({key: w.detach().half().cpu() for key, w in weights.items()}), losses)


def _learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """It rises from zero, stays level, and falls to zero again."""
    rising = (step + 1) / min(WARM_UP_STEPS, 1 + steps / 10)
    falling = (1 - step / steps) / recipe.decay
    return recipe.learning_rate * min(rising, 1, falling)


def _loss(
    network: EquationNetwork,
    examples: list[TrainingExample],
    encodings: list[TokenisedStory],
    recipe: Recipe,
) -> Tensor:
    counts = [len(example.labels) for example in examples]
    owners = [row for row, count in enumerate(counts) for _ in range(count)]
    grammars = [Grammar.of(example.story, recipe.language) for example in examples]
    spellings = [spelling(label) for example in examples for label in example.labels]
    scores = network.log_probabilities(encodings, owners, spellings, grammars)
    return -torch.stack([part.logsumexp(0) for part in scores.split(counts)]).mean()


def _batches(
    encodings: Sequence[TokenisedStory], examples: Sequence[TrainingExample], recipe: Recipe
) -> list[list[int]]:
    """Shuffled batches of stories of like length, so that little time goes on padding."""
    generator = random.Random(recipe.seed)
    size, pool_size = recipe.batch_size, recipe.batch_size * BATCHES_SORTED_TOGETHER
    order = [
        i
        for _ in range(recipe.epochs)
        for i in generator.sample(range(len(examples)), len(examples))
    ]
    batches = []
    for at in range(0, len(order), pool_size):
        pool = sorted(order[at : at + pool_size], key=lambda i: len(encodings[i].ids))
        cut = [pool[i : i + size] for i in range(0, len(pool), size)]
        batches += generator.sample(cut, len(cut))
    return batches


def _device(choice: str) -> torch.device:
    best = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if choice not in ("auto", "cpu", best.type):
        raise InputError(f"This machine has no {choice} device that torch can use.")
    return best if choice == "auto" else torch.device(choice)


def _has_fast_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _trainable_network(recipe: Recipe, device: torch.device, progress: Progress) -> EquationNetwork:
    folder = hub.fetch(recipe.base_model, progress)
    network = EquationNetwork(folder, symbols_for(recipe.language), recipe.dropout)
    network.requires_grad_(False)
    network.head.requires_grad_(True)
    network.embeddings.requires_grad_(bool(recipe.language.functions))  # symbols new to T5
    for block in [*network.encoder.block[recipe.frozen_layers :], *network.decoder.block]:
        if not recipe.lora_rank:
            block.requires_grad_(True)
            continue
        for matrix in _matrices(block):
            matrix.add_lora(recipe.lora_rank, recipe.lora_scale)
    if recipe.lora_rank and device.type == "cpu" and int8.is_fast():
        for matrix in _matrices(network):
            matrix.quantise()
    return network.to(device).train()


def _matrices(module: torch.nn.Module) -> list[Matrix]:
    return [child for child in module.modules() if isinstance(child, Matrix)]


def _compile(network: EquationNetwork) -> None:
    """Fuse the many small operations between the matrix products. Blocks share their code."""
    for block in [*network.encoder.block, *network.decoder.block]:
        block.compile(dynamic=True)


@dataclass(frozen=True)
class _Checkpoint:
    name: str
    plan: str  # a checkpoint of other settings or data is not resumed
    weights: Mapping[str, Tensor]
    optimiser: torch.optim.Optimizer

    def save(self, losses: list[float]) -> None:
        tensors = {f"weights/{key}": weight for key, weight in self.weights.items()}
        for index, state in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{key}": value for key, value in state.items()}
        files = {
            "state.safetensors": save({key: t.detach().cpu() for key, t in tensors.items()}),
            "losses.json": store.pack_json(losses),
        }
        store.save(self.name, store.Manifest("train", data={"plan": self.plan}), files)

    def restore(self) -> list[float]:
        """Load the last checkpoint, if there is one, and return the losses up to it."""
        if not store.exists(self.name):
            return []
        artefact = store.load(self.name, rebuild="train … --restart")
        if artefact.manifest.data["plan"] != self.plan:
            return []
        state: dict[int, dict[str, Any]] = {}
        for path, tensor in load(artefact.files["state.safetensors"]).items():
            owner, _, key = path.partition("/")
            if owner == "weights":
                self.weights[key].data.copy_(tensor)
            else:
                state.setdefault(int(owner), {})[key] = tensor
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        return list(artefact.json("losses.json"))
