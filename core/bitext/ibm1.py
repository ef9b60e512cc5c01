"""IBM Model 1 (Brown et al., 1993). Each EM round is two sparse products.

The model explains every *target* token of a pair by one of its *source* tokens, and learns
t(target | source). Three words are used throughout:

- a *slot* is one distinct target token in one pair;
- a *cell* is one (source, target) entry of the table, for tokens that meet in some pair;
- a *link* joins a slot to a cell that could explain it.

With the links in one sparse matrix, the E step is `links.T @ t`, the M step is `links @ …`, and no
Python loop ever sees a word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

LINKS_PER_BLOCK = 1_000_000
"""Links are kept in blocks of target tokens, small enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Table:
    """Translation probabilities. Every row that was seen in training sums to 1."""

    probabilities: sparse.csr_array  # (sources, targets)
    counts: Floats  # (sources,) how many target tokens each source token explained
    likelihood: Floats  # (1 + rounds,) mean log probability of a target token, from the start on


@dataclass(frozen=True)
class Round:
    """One source token's row of the table after one EM round."""

    probabilities: Floats  # (targets,)
    shares: sparse.csr_array  # (pairs, targets) the expected counts that the row was made from


@dataclass
class _Block:
    links: sparse.csr_array  # (cells, slots) the weight of the cell's source in the slot's pair
    slots: slice
    targets: Ints  # (cells,)
    sources: Ints  # those that have cells here; the cells of each stand together
    runs: Ints  # how many cells each of them has
    t: Floats  # (cells,)


def fit(
    source: sparse.csr_array, target: sparse.csr_array, rounds: int, smallest: float = 0.0
) -> tuple[Table, Floats]:
    """Run EM from a uniform start.

    `source` (pairs, sources) holds the chance of aligning to each source token, so its rows sum
    to 1; `target` (pairs, targets) holds token counts. Probabilities under `smallest` are dropped
    at the end. Beside the table comes the probability of each slot in each round, (rounds, slots),
    from which `replay` recovers the history of any row.
    """
    slots = target.tocsc()
    blocks = list(_blocks(source, slots))
    explained = np.empty((rounds, slots.nnz), np.float32)
    counts = np.zeros(source.shape[1])
    for p in explained:
        counts = np.zeros(source.shape[1])
        for block in blocks:
            p[block.slots] = block.links.T @ block.t
            block.t *= block.links @ (slots.data[block.slots] / p[block.slots])
            counts[block.sources] += _sum_runs(block.t, block.runs)
        scale = (1 / np.maximum(counts, 1e-30)).astype(np.float32)
        for block in blocks:
            block.t *= np.repeat(scale[block.sources], block.runs)
    final = np.concatenate([block.links.T @ block.t for block in blocks])
    logs = [np.log(p) @ slots.data for p in (*explained, final)]
    likelihood = np.array(logs, np.float32) / slots.data.sum()
    probabilities = _gather(blocks, (source.shape[1], target.shape[1]), smallest)
    return Table(probabilities, counts.astype(np.float32), likelihood), explained


def replay(
    token: int, source: sparse.csr_array, target: sparse.csr_array, explained: Floats
) -> Iterator[Round]:
    """Repeat the training of one source token's row, round by round, without the other rows."""
    slots = target.tocsc()
    weights = source[:, [token]].toarray().ravel()[slots.indices]  # (slots,)
    used = np.flatnonzero(weights)
    pairs = slots.indices[used]
    targets = np.searchsorted(slots.indptr, used, side="right") - 1
    t = np.full(target.shape[1], 1 / target.shape[1], np.float32)
    for p in explained:
        shares = slots.data[used] * weights[used] * t[targets] / p[used]
        t = (np.bincount(targets, shares, len(t)) / shares.sum()).astype(np.float32)
        yield Round(t, sparse.csr_array((shares, (pairs, targets)), shape=target.shape))


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each non-empty row scaled to sum to 1."""
    lengths = np.diff(matrix.indptr)
    totals = np.repeat(_sum_runs(matrix.data.astype(np.float64), lengths), lengths)
    data = (matrix.data / totals).astype(np.float32)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _blocks(source: sparse.csr_array, slots: sparse.csc_array) -> Iterator[_Block]:
    """Map links to cells without a sort.

    Slots come ordered by target. Turning their (slots, sources) matrix from rows to columns groups
    the links by source and keeps that order, so the links of each cell end up side by side.
    """
    target_of = np.repeat(np.arange(slots.shape[1], dtype=np.int32), np.diff(slots.indptr))
    links_before = np.append(0, np.cumsum(np.diff(source.indptr)[slots.indices]))[slots.indptr]
    cuts = np.searchsorted(links_before, np.arange(0, links_before[-1], LINKS_PER_BLOCK))
    for start, stop in pairwise(np.unique(np.append(slots.indptr[cuts], slots.nnz))):
        links = source[slots.indices[start:stop]].tocsc()
        targets = target_of[start:stop].take(links.indices)
        opens_cell = np.ones(links.nnz + 1, bool)
        np.not_equal(targets[1:], targets[:-1], out=opens_cell[1:-1])
        opens_cell[links.indptr] = True
        bounds = np.flatnonzero(opens_cell).astype(links.indices.dtype)
        cells = len(bounds) - 1
        sources = np.flatnonzero(np.diff(links.indptr)).astype(np.int32)
        yield _Block(
            sparse.csr_array((links.data, links.indices, bounds), shape=(cells, stop - start)),
            slice(start, stop),
            targets.take(bounds[:-1]),
            sources,
            np.diff(np.searchsorted(bounds, links.indptr[sources]), append=cells).astype(np.int32),
            np.full(cells, 1 / slots.shape[1], np.float32),
        )


def _sum_runs(values: NDArray[np.floating], lengths: Ints) -> NDArray[np.float64]:
    sums = np.zeros(len(lengths))
    filled = lengths > 0
    sums[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return sums


def _gather(blocks: list[_Block], shape: tuple[int, int], smallest: float) -> sparse.csr_array:
    """Join the blocks into one table, freeing each as it is used."""
    sources, targets, values = [], [], []
    while blocks:
        block = blocks.pop(0)
        kept = np.flatnonzero(block.t >= smallest) if smallest else slice(None)
        sources.append(np.repeat(block.sources, block.runs)[kept])
        targets.append(block.targets[kept])
        values.append(block.t[kept])
    cells = np.concatenate(sources), np.concatenate(targets)
    table = sparse.csr_array((np.concatenate(values), cells), shape=shape)
    return normalised(table) if smallest else table
