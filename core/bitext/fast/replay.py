"""A table of IBM Model 1 that is never held in memory: any part of it is worked out when asked for.

EM multiplies a cell by one factor a round. That factor is a sum over the cell's own links, times a
scale for its source. So the scales, and one number for each slot and round, give back every cell
in every round, in a fifth of the table's memory. `blocks.py` explains slots, cells and links.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from . import blocks
from .arrays import Floats, Ints, bounds_of, ranges


@dataclass(frozen=True)
class RowAfterRound:
    """One source token's row of the table after one EM round."""

    probabilities: Floats  # (targets,)
    shares: sparse.csc_array  # (pairs, targets) the expected counts that the row was made from


class LazyTable:
    """The arguments are those of `em.fit`, and the scales that it returned."""

    def __init__(self, source: sparse.csr_array, target: sparse.csr_array, scales: Floats) -> None:
        if scales.shape[1] != source.shape[1]:
            raise ValueError("the scales are not those of these pairs")
        slots = target.tocsc()
        self.scales = scales
        self._pairs, self._bounds = slots.indices, slots.indptr
        self._start = np.float32(1 / target.shape[1])
        # (slots, rounds) each slot's count over its probability
        self._ratios = np.empty((slots.nnz, len(scales)), np.float32)
        logs = np.zeros(len(scales) + 1)
        for span in blocks.spans(source, self._pairs, self._bounds):
            block = blocks.link(source, self._pairs, self._bounds, span)
            counts = slots.data[span]
            t = np.full(len(block.targets), self._start)
            for done, scale in enumerate(scales):
                p = block.links.T @ t
                logs[done] += np.log(p) @ counts
                ratios = counts / p
                self._ratios[span, done] = ratios
                t *= block.links @ ratios  # E step
                t *= block.for_cells(scale)  # M step
            logs[-1] += np.log(block.links.T @ t) @ counts
        self.likelihood: Floats = (logs / slots.data.sum()).astype(np.float32)
        self._source = source.tocsc()
        self.shape = source.shape[1], target.shape[1]

    def table(self, sources: Ints, targets: Ints, smallest: float = 0.0) -> sparse.csr_array:
        """(sources, targets) that part of the trained table, without cells under `smallest`."""
        cells = list(self._cells(sources, targets, smallest))
        return blocks.gather(cells, (len(sources), len(targets)))

    def history(self, token: int) -> Iterator[RowAfterRound]:
        """The training of one source token's row, round by round."""
        weights = self._source[:, [token]].toarray().ravel()[self._pairs]  # (slots,)
        used = np.flatnonzero(weights)
        pairs, weights = self._pairs[used], weights[used]
        bounds = np.searchsorted(used, self._bounds).astype(pairs.dtype)
        targets = np.repeat(np.arange(self.shape[1]), np.diff(bounds))
        t, shape = np.full(self.shape[1], self._start), (self._source.shape[0], self.shape[1])
        for ratios in self._ratios.take(used, axis=0).T:
            shares = weights * t[targets] * ratios  # E step
            t = (np.bincount(targets, shares, len(t)) / shares.sum()).astype(np.float32)  # M step
            yield RowAfterRound(t, sparse.csc_array((shares, pairs, bounds), shape=shape))

    def _cells(self, sources: Ints, targets: Ints, smallest: float) -> Iterator[blocks.Cells]:
        source, scales = self._source[:, sources].tocsr(), self.scales[:, sources]
        sizes = np.diff(self._bounds)[targets]
        slots, bounds = ranges(self._bounds[targets], sizes), bounds_of(sizes)
        # Only the slots whose pair has one of these sources matter.
        linked = np.flatnonzero((np.diff(source.indptr) > 0)[self._pairs[slots]])
        slots, bounds = slots[linked], np.searchsorted(linked, bounds).astype(np.int32)
        pairs = self._pairs[slots]
        for span in blocks.spans(source, pairs, bounds):
            block = blocks.link(source, pairs, bounds, span)
            factors = block.links @ self._ratios.take(slots[span], axis=0)  # (cells, rounds)
            t = np.full(len(block.targets), self._start)
            for factor, scale in zip(factors.T, scales, strict=True):
                t *= factor
                t *= block.for_cells(scale)
            yield block.cells(t, smallest)
