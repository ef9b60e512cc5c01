"""IBM Model 1 (Brown et al., 1993). Each EM round is two sparse products.

The model explains every *target* token of a pair by one of its *source* tokens, and learns
t(target | source). Three words are used throughout:

- a *slot* is one distinct target token in one pair;
- a *cell* is one (source, target) entry of the table, for tokens that meet in some pair;
- a *link* joins a slot to a cell that could explain it.

With the links in one sparse matrix, the E step is `links.T @ t`, the M step is `links @ …`, and no
Python loop ever sees a word.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Cells = tuple[Ints, Ints, Floats]  # the source, the target and the probability of each
OnRound = Callable[[int, float], None]
"""Called with how many rounds are done, from 0, and the likelihood after them."""

LINKS_PER_BLOCK = 200_000
"""Links are made in blocks of target tokens, small enough to stay in the processor's cache."""


@dataclass(frozen=True)
class TranslationTable:
    """Translation probabilities. Every row that was seen in training sums to 1."""

    probabilities: sparse.csr_array  # (sources, targets)
    counts: Floats  # (sources,) how many target tokens each source token explained
    likelihood: Floats  # (1 + rounds,) mean log probability of a target token, from the start on


@dataclass(frozen=True)
class Block:
    links: sparse.csr_array  # (cells, slots) the weight of the cell's source in the slot's pair
    targets: Ints  # (cells,)
    sources: Ints  # those that have cells here; the cells of each stand together
    runs: Ints  # how many cells each of them has

    def for_cells(self, values: Floats) -> Floats:
        """(cells, …) from a value for every source."""
        return np.repeat(values[self.sources], self.runs, axis=0)

    def cells(self, t: Floats, smallest: float) -> Cells:
        kept = np.flatnonzero(t >= smallest) if smallest else slice(None)
        return np.repeat(self.sources, self.runs)[kept], self.targets[kept], t[kept]


def fit(
    source: sparse.csr_array,
    target: sparse.csr_array,
    rounds: int,
    smallest: float = 0.0,
    on_round: OnRound = lambda done, likelihood: None,
    links_in_memory: float = np.inf,
) -> tuple[TranslationTable, Floats]:
    """Run EM from a uniform start.

    `source` (pairs, sources) holds the chance of aligning to each source token, so its rows sum
    to 1; `target` (pairs, targets) holds token counts. Probabilities under `smallest` are dropped
    at the end. Beside the table come the scales, (rounds, sources), that made each row sum to 1.
    At most `links_in_memory` links are kept from round to round, which changes only the speed.
    """
    slots = target.tocsc()
    tokens = slots.data.sum(dtype=float)
    parts = spans(source, slots.indices, slots.indptr)
    kept: list[Block] = []  # links that do not fit in memory are made anew in every round
    room = links_in_memory
    tables: dict[int, Floats] = {}
    scales = np.empty((rounds, source.shape[1]), np.float32)
    counts, likelihood, cells = np.zeros(source.shape[1]), np.zeros(rounds + 1), []
    for done in range(rounds + 1):
        counts = np.zeros_like(counts) if done < rounds else counts
        for k, span in enumerate(parts):
            block = kept[k] if k < len(kept) else link(source, slots.indices, slots.indptr, span)
            if done:
                t = tables.pop(k)
                t *= block.for_cells(scales[done - 1])
            else:
                t = np.full(len(block.targets), 1 / slots.shape[1], np.float32)
                if (room := room - block.links.nnz) >= 0:
                    kept.append(block)
            p = block.links.T @ t  # E step: the probability of each slot
            likelihood[done] += np.log(p) @ slots.data[span] / tokens
            if done == rounds:
                cells.append(block.cells(t, smallest))
                continue
            t *= block.links @ (slots.data[span] / p)  # M step: the count of each cell
            counts[block.sources] += _sum_runs(t, block.runs)
            tables[k] = t
        if done < rounds:
            scales[done] = 1 / np.maximum(counts, 1e-30)
        on_round(done, float(likelihood[done]))
    kept.clear()
    table = gather(cells, (source.shape[1], target.shape[1]))
    table = normalised(table) if smallest else table
    return TranslationTable(table, counts.astype(np.float32), likelihood.astype(np.float32)), scales


def spans(source: sparse.csr_array, pairs: Ints, bounds: Ints) -> list[slice]:
    """The slots of each block. Slots go by target: `bounds` says where each target's begin."""
    before = np.append(0, np.cumsum(np.diff(source.indptr)[pairs]))[bounds]  # (targets + 1,) links
    size = max(LINKS_PER_BLOCK, 2 * source.shape[1])
    cuts = np.searchsorted(before, np.arange(0, before[-1], size))
    return [slice(*each) for each in pairwise(np.unique(np.append(bounds[cuts], len(pairs))))]


def link(source: sparse.csr_array, pairs: Ints, bounds: Ints, span: slice) -> Block:
    """Map the links of some slots to cells, without a sort.

    Slots come ordered by target. Turning their (slots, sources) matrix from rows to columns groups
    the links by source and keeps that order, so the links of each cell end up side by side.
    """
    links = source[pairs[span]].tocsc()
    first, last = np.searchsorted(bounds, [span.start, span.stop - 1], side="right") - 1
    target_of = np.repeat(np.arange(first, last + 1), np.diff(bounds[first : last + 2]))
    targets = target_of.astype(np.int32).take(links.indices)
    opens_cell = np.ones(links.nnz + 1, bool)
    np.not_equal(targets[1:], targets[:-1], out=opens_cell[1:-1])
    opens_cell[links.indptr] = True
    starts = np.flatnonzero(opens_cell).astype(links.indices.dtype)
    cells = len(starts) - 1
    sources = np.flatnonzero(np.diff(links.indptr)).astype(np.int32)
    return Block(
        sparse.csr_array((links.data, links.indices, starts), shape=(cells, links.shape[0])),
        targets.take(starts[:-1]),
        sources,
        np.diff(np.searchsorted(starts, links.indptr[sources]), append=cells).astype(np.int32),
    )


def gather(blocks: Iterable[Cells], shape: tuple[int, int]) -> sparse.csr_array:
    """The cells of all blocks as one table."""
    if not (joined := [np.concatenate(each) for each in zip(*blocks, strict=True)]):
        return sparse.csr_array(shape, dtype=np.float32)
    return sparse.csr_array((joined[2], (joined[0], joined[1])), shape=shape)


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each non-empty row scaled to sum to 1."""
    lengths = np.diff(matrix.indptr)
    data = np.repeat(_sum_runs(matrix.data, lengths), lengths)
    np.divide(matrix.data, data, out=data)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _sum_runs(values: Floats, lengths: Ints) -> Floats:
    sums = np.zeros(len(lengths), np.float32)
    filled = lengths > 0
    sums[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return sums
