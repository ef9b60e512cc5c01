"""Contrastive fine-tuning of a sentence encoder, with in-batch negatives (Henderson et al., 2017).

A batch holds some sentences and their translations. Each sentence must pick its own translation
from the batch, and the other translations are its wrong candidates, or "negatives". So no wrong
pair has to be written down.

Four things make this cheap enough for one processor core. Only the encoder's first layers are kept,
long pairs are cut, a batch holds pairs of about the same length, and only the vectors of tokens
that occur in the pairs are trained.
"""

import math
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from ..datasets.benchmarks import SEED
from ..fast.arrays import Arrays
from .monitor import TrainingMonitor

LAYERS = 3  # of MiniLM's 12, which makes an epoch a quarter of the work
EPOCHS = 2
BATCH_SIZE = 32  # pairs, so each sentence has 31 negatives
LONGEST = 32  # tokens of a sentence
SCALE = 20.0  # cosines lie between -1 and 1, which is too narrow a range for a softmax
LAYER_RATE = 1e-4
TOKEN_RATE = 1e-3  # higher, since most tokens occur in few batches
WARM_UP = 0.05  # the share of the steps in which the learning rates rise from zero

TokenPair = tuple[list[int], list[int]]


def in_batch_loss(queries: Tensor, translations: Tensor) -> Tensor:
    """The loss for two (pairs, dimensions) matrices of unit vectors. Row i of each is pair i."""
    scores = SCALE * queries @ translations.T  # (pairs, pairs)
    right = torch.arange(len(scores))  # the right pairs lie on the diagonal
    return (cross_entropy(scores, right) + cross_entropy(scores.T, right)) / 2


def fine_tune(encoder: Any, pairs: Sequence[TokenPair], monitor: TrainingMonitor) -> Arrays:
    """Train `encoder` on pairs of token ids, each between its start token and its end token.

    Returns the new weights: those of the layers that are kept, by their names, and `token_vectors`,
    which has a row for each of `token_ids`.
    """
    pairs = [cut(pair) for pair in pairs]
    token_ids = torch.tensor(sorted({id for pair in pairs for side in pair for id in side}))
    token_vectors = nn.Parameter(encoder.get_input_embeddings().weight[token_ids].detach())
    del encoder.encoder.layer[LAYERS:]
    layers = dict(encoder.encoder.named_parameters(prefix="encoder"))
    encoder.embeddings.requires_grad_(False)
    has_fast_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def encode(sentences: list[list[int]]) -> Tensor:
        """(sentences, dimensions) the mean of each sentence's token states, at unit length."""
        ids = pad_sequence([torch.tensor(ids) for ids in sentences], True, padding_value=-1)
        is_token = ids >= 0  # (sentences, tokens)
        vectors = nn.functional.embedding(torch.searchsorted(token_ids, ids), token_vectors)
        with torch.autocast("cpu", enabled=has_fast_bfloat16):
            states = encoder(inputs_embeds=vectors, attention_mask=is_token).last_hidden_state
        return normalize((states.float() * is_token[..., None]).sum(dim=1))

    generator = random.Random(SEED)
    batches = [batch for _ in range(EPOCHS) for batch in shuffled_batches(pairs, generator)]
    optimizer = torch.optim.Adam(
        [
            {"params": layers.values(), "lr": LAYER_RATE},
            {"params": token_vectors, "lr": TOKEN_RATE},
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / len(batches) / WARM_UP, 1 - step / len(batches))
    )
    losses = []
    for step, batch in enumerate(batches):
        monitor.progress(monitor.task, step, len(batches))
        queries = encode([query for query, _ in batch])
        translations = encode([translation for _, translation in batch])
        loss = in_batch_loss(queries, translations)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        monitor.curve(losses)

    trained = {**layers, "token_vectors": token_vectors}
    weights = {name: values.detach().half().numpy() for name, values in trained.items()}
    return {**weights, "token_ids": token_ids.numpy()}


def cut(pair: TokenPair) -> TokenPair:
    """Keep the same share of both sentences, so that what is left is still about the same thing."""
    share = min(1.0, LONGEST / max(map(len, pair)))

    def start_of(ids: list[int]) -> list[int]:
        *rest, end_token = ids
        return [*rest[: max(2, math.floor(share * len(rest)))], end_token]

    return start_of(pair[0]), start_of(pair[1])


def shuffled_batches(pairs: Sequence[TokenPair], generator: random.Random) -> list[list[TokenPair]]:
    """One epoch's batches. Each has pairs of about the same length, so little of it is padding."""

    def rough_lengths(pair: TokenPair) -> tuple[int, float]:
        return len(pair[0]) // 3, len(pair[1]) + 3 * generator.random()

    ordered = sorted(pairs, key=rough_lengths)
    batches = [ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)]
    generator.shuffle(batches)
    return batches
