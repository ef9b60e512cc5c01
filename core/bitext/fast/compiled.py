"""EM for a corpus whose links do not fit in memory: a compiled loop that needs none of them.

The loop takes one target token at a time, and visits the pairs that have it. That token's cells are
kept in the order in which the loop first meets their sources. The order is the same in every round,
so a cell takes four bytes: its value. The values are read and written in that order too, so they
wait in a temporary file. `blocks.py` explains slots, cells and links.

Numba takes a while to import, so only the training of a large corpus imports this module.
"""

import os
import tempfile
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import blocks
from .arrays import Floats, Ints, Scores
from .compiling import compiled

Unsigned = NDArray[np.uint32]  # as an index it is quicker, since it cannot count from the end
SparseRows = tuple[Unsigned, Unsigned, Floats]  # a sparse matrix's `indptr`, `indices` and `data`


class CompiledCells:
    """The cells of a table in training. It has the two methods of `em.BlockedCells`."""

    def __init__(self, source: sparse.csr_array, slots: sparse.csc_array) -> None:
        self._source, self._slots = source, slots
        self._spans = blocks.spans(source, slots.indices, slots.indptr)
        self._values = tempfile.TemporaryFile()  # noqa: SIM115 (`table` closes it)
        self._cell_counts: list[int] = []  # by block

    def e_step(self, scale: Floats) -> tuple[float, Scores]:
        """The log probability of all the target tokens, and each source token's total count."""
        totals = np.zeros(self._source.shape[1])
        return sum(log_probability for log_probability, _ in self._round(scale, totals)), totals

    def table(self, scale: Floats, smallest: float) -> tuple[float, sparse.csr_array]:
        """End the training. Returns the log probability as above, and the table."""
        total, kept = 0.0, []
        unused = np.zeros(self._source.shape[1])
        for log_probability, (sources, targets, t) in self._round(scale, unused):
            total += log_probability
            is_kept = t >= smallest
            kept.append((sources[is_kept], targets[is_kept], t[is_kept]))
        self._values.close()
        return total, blocks.gather(kept, (self._source.shape[1], self._slots.shape[1]))

    def _round(self, scale: Floats, totals: Scores) -> Iterator[tuple[float, blocks.Cells]]:
        """One E step. Yields each block's log probability, and its cells as the step found them."""
        slots, is_first_round = self._slots, not self._cell_counts
        self._values.seek(0)
        for number, span in enumerate(self._spans):
            first, stop = np.searchsorted(slots.indptr, [span.start, span.stop])
            bounds = slots.indptr[first : stop + 1] - span.start
            links = self._source[slots.indices[span]]  # side by side, they are quicker to read
            if is_first_round:  # the cells are not counted yet, so make room for one a link
                values = np.full(links.nnz, 1 / slots.shape[1], np.float32)
            else:
                values = np.empty(self._cell_counts[number], np.float32)
                self._values.readinto(values.data)
                self._values.seek(-values.nbytes, os.SEEK_CUR)  # the new ones take their place
            log_probability, cells = _e_step(
                _rows(links), slots.data[span], bounds, first, values, scale, totals
            )
            if is_first_round:
                self._cell_counts.append(len(cells[0]))
            self._values.write(values[: self._cell_counts[number]].data)
            yield log_probability, cells


def _rows(matrix: sparse.csr_array) -> SparseRows:
    bounds, indices = (
        each.astype(np.int32, copy=False) for each in (matrix.indptr, matrix.indices)
    )
    return bounds.view(np.uint32), indices.view(np.uint32), matrix.data


@compiled
def _e_step(
    links: SparseRows,
    occurrences: Floats,
    bounds: Ints,
    first: int,
    values: Floats,
    scale: Floats,
    totals: Scores,
) -> tuple[float, blocks.Cells]:
    """Write one block's new counts over its last ones in `values`, and add them to `totals`.

    `links` has a row for each slot. `bounds` says where the slots of each target token begin, from
    the token `first` on.
    """
    row_bounds, row_sources, row_weights = links
    sources, targets = np.empty(len(values) + 1, np.uint32), np.empty(len(values), np.int32)
    probabilities = np.empty_like(values)
    # For each source token: its cell with the present target, and the last target that it met.
    t, factor = np.empty_like(scale), np.empty_like(scale)
    last_met = np.full(len(scale), -1, np.int32)
    cells, log_probability = 0, 0.0
    for target in range(len(bounds) - 1):
        # List the target's cells. Each link writes its source down, and only a new one moves on.
        first_cell = cells
        for token in row_sources[row_bounds[bounds[target]] : row_bounds[bounds[target + 1]]]:
            sources[cells] = token
            cells += 1 if last_met[token] != target else 0
            last_met[token] = target
        # Finish the M step of the round before.
        for cell in range(first_cell, cells):
            token = sources[cell]
            t[token], factor[token] = values[cell] * scale[token], 0
        # E step: share each slot among the sources of its pair.
        for slot in range(bounds[target], bounds[target + 1]):
            its_links = slice(row_bounds[slot], row_bounds[slot + 1])
            tokens, weights = row_sources[its_links], row_weights[its_links]
            p = np.float32(0)
            for link in range(len(tokens)):
                p += weights[link] * t[tokens[link]]
            log_probability += np.log(p) * occurrences[slot]
            ratio = occurrences[slot] / p
            for link in range(len(tokens)):
                factor[tokens[link]] += weights[link] * ratio
        for cell in range(first_cell, cells):
            token = sources[cell]
            targets[cell], probabilities[cell] = first + target, t[token]
            values[cell] = t[token] * factor[token]
            totals[token] += values[cell]
    return log_probability, (sources[:cells].view(np.int32), targets[:cells], probabilities[:cells])
