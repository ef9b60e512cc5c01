"""Teacher-forced training of the networks, with checkpoints.

Teacher forcing gives the decoder the gold program so far, and asks it for the next symbol.
A batch holds texts of exactly one length, so the encoder needs neither padding nor packing.
"""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...progress import Progress, silent
from ...storage import store
from .network import Seq2ProgNetwork

BATCH = 32
LEARNING_RATE = 1e-3
WORD_DROPOUT = 0.04
CHECKPOINT_SECONDS = 120
_IGNORED = -100


@dataclass(frozen=True)
class ProgramExample:
    """One training example, as ids. `numbers` is how many numbers the text has."""

    words: tuple[int, ...]
    numbers: int
    symbols: tuple[int, ...]  # the program, and then the end symbol
    decoder: int = 0

    def __repr__(self) -> str:
        """A checkpoint is found by a digest of this text, so the text must not change."""
        return (
            f"Example(words={self.words!r}, numbers={self.numbers!r}, symbols={self.symbols!r}, "
            f"decoder={self.decoder!r})"
        )


def subsample(examples: Iterable[ProgramExample]) -> list[ProgramExample]:
    """Keep √n of n identical examples: most of MathQA is one text with other numbers."""
    counts = Counter(examples)
    return [example for example, n in counts.items() for _ in range(round(math.sqrt(n)))]


def batches(
    examples: Sequence[ProgramExample], seed: int, same_length: bool
) -> list[list[ProgramExample]]:
    """One epoch. A batch shares its decoder, and its programs are of similar length."""
    rng = random.Random(seed)
    groups = defaultdict(list)
    for example in examples:
        groups[example.decoder, len(example.words) if same_length else 0].append(example)
    epoch = []
    for group in groups.values():
        group.sort(key=lambda e: len(e.symbols) * rng.uniform(0.6, 1.6))
        count = math.ceil(len(group) / BATCH)
        edges = [len(group) * k // count for k in range(count + 1)]
        epoch += [group[edges[k] : edges[k + 1]] for k in range(count)]
    rng.shuffle(epoch)
    return epoch


def summed_loss(
    network: Seq2ProgNetwork, batch: Sequence[ProgramExample], memory: Tensor, padding: Tensor
) -> Tensor:
    """The negative log probability of the batch's programs, under the grammar."""
    vocabulary, decoder = network.vocabulary, network.decoders[batch[0].decoder]
    width = max(len(e.symbols) for e in batch)
    target = torch.tensor([e.symbols + (_IGNORED,) * (width - len(e.symbols)) for e in batch])
    symbols = target.clamp(min=0)  # (programs, symbols)
    is_argument = symbols > len(vocabulary.operations)
    # The grammar needs to know, at each symbol, how many steps are finished.
    begun = ((symbols > 0) & ~is_argument).cumsum(dim=1)
    finished = begun - (symbols > 0).long()
    numbers = torch.tensor([e.numbers for e in batch])[:, None]
    allowed = torch.from_numpy(vocabulary.allowed)[numbers, finished, is_argument.long()]
    previous = nn.functional.pad(symbols[:, :-1], (1, 0))
    logits = decoder(previous, finished, memory, padding).masked_fill(~allowed, -1e9)
    return nn.functional.cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="sum")


class _BatchEncoder:
    """Encodes batches. A frozen encoder reads each text once, and its memory is kept."""

    def __init__(self, network: Seq2ProgNetwork, frozen: bool) -> None:
        self.encoder, self.frozen = network.encoder, frozen
        self.memories: dict[tuple[int, ...], Tensor] = {}

    def __call__(self, batch: Sequence[ProgramExample]) -> tuple[Tensor, Tensor]:
        if not self.frozen:
            words = torch.tensor([e.words for e in batch])
            dropped = torch.rand(words.shape) <= WORD_DROPOUT
            words = words.masked_fill(dropped, 0)  # 0 is the unknown word
            return self.encoder(words), torch.zeros(words.shape)
        with torch.no_grad():
            for e in batch:
                if e.words not in self.memories:
                    self.memories[e.words] = self.encoder.eval()(torch.tensor([e.words]))[0]
        memory = pad_sequence([self.memories[e.words] for e in batch], batch_first=True)
        lengths = torch.tensor([len(e.words) for e in batch])[:, None]
        return memory, torch.where(torch.arange(memory.shape[1]) < lengths, 0.0, -math.inf)


def train(
    network: Seq2ProgNetwork,
    examples: Sequence[ProgramExample],
    epochs: int,
    checkpoint: str,
    seed: int = 0,
    progress: Progress = silent,
) -> None:
    """Train with Adam, resuming from the artefact `checkpoint` when it exists.

    A network with several decoders starts from a trained encoder, which stays frozen. The rate
    falls linearly to nothing over the last quarter of training.
    """
    torch.set_flush_denormal(True)
    frozen = len(network.decoders) > 1
    encode = _BatchEncoder(network, frozen)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, (0.9, 0.99), fused=True)
    first = 0
    if store.exists(checkpoint):
        first = _resume(store.load(checkpoint), network, optimiser)
    saved = time.monotonic()
    network.train()
    for epoch in range(first, epochs):
        torch.manual_seed(seed * 1000 + epoch)
        plan = batches(examples, seed * 1000 + epoch, same_length=not frozen)
        for i, batch in enumerate(plan):
            share_left = 1 - (epoch + i / len(plan)) / epochs
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1.0, 4 * share_left)
            optimiser.zero_grad()
            loss = summed_loss(network, batch, *encode(batch))
            torch.autograd.backward(loss / BATCH)
            nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
            optimiser.step()
            progress("Training", epoch * len(plan) + i + 1, epochs * len(plan))
        if time.monotonic() - saved > CHECKPOINT_SECONDS or epoch + 1 == epochs:
            state = _pack_state(network, optimiser, epoch + 1)
            store.save(checkpoint, store.Manifest("train"), state)
            saved = time.monotonic()
    network.eval()


def _pack_state(
    network: Seq2ProgNetwork, optimiser: torch.optim.Adam, epochs: int
) -> dict[str, bytes]:
    tensors = {"epochs": torch.tensor(epochs)}
    for name, parameter in network.named_parameters():
        tensors[name] = parameter.detach()
        tensors |= {f"{name}/{key}": v for key, v in optimiser.state.get(parameter, {}).items()}
    return {"state.safetensors": save(tensors)}


def _resume(
    checkpoint: store.Artefact, network: Seq2ProgNetwork, optimiser: torch.optim.Adam
) -> int:
    """Load a checkpoint into the network and the optimiser. Returns the epochs that are done."""
    tensors = load(checkpoint.files["state.safetensors"])
    for name, parameter in network.named_parameters():
        parameter.data.copy_(tensors[name])
        if f"{name}/step" in tensors:
            keys = ("step", "exp_avg", "exp_avg_sq")
            optimiser.state[parameter] = {key: tensors[f"{name}/{key}"].clone() for key in keys}
    return int(tensors["epochs"])
