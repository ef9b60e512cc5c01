"""IBM Model 1 tuned for speed: the table of `ibm1.train`, from two sparse products a round.

One array holds the table and the counts in turn. The E step multiplies each probability into its
expected count, and the M step multiplies each count by its source token's *scale*, which is 1 over
that token's total count. `blocks.py` explains slots, cells and links.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from . import blocks
from .arrays import Floats, Scores, normalised, sum_runs

if TYPE_CHECKING:
    from .compiled import CompiledCells

MOST_LINKS = 60_000_000
"""More links than this would take over 800 MB, so such a corpus is trained by `compiled.py`."""

OnRound = Callable[[int, float], None]
"""Called with how many rounds are done, from 0, and the likelihood after them."""


@dataclass(frozen=True)
class TranslationTable:
    """Translation probabilities. Every row that was seen in training sums to 1."""

    probabilities: sparse.csr_array  # (sources, targets)
    counts: Floats  # (sources,) how many target tokens each source token explained
    likelihood: Floats  # (1 + rounds,) mean log probability of a target token, from the start on


def fit(
    source: sparse.csr_array,
    target: sparse.csr_array | sparse.csc_array,
    rounds: int,
    smallest: float = 0.0,
    on_round: OnRound = lambda done, likelihood: None,
    links_in_memory: float = np.inf,
) -> tuple[TranslationTable, Floats]:
    """Run EM from a uniform start. Return the table, and the scales as (rounds, sources).

    `source` (pairs, sources) holds the chance of aligning to each source token, so its rows sum
    to 1. `target` (pairs, targets) holds token counts. Probabilities under `smallest` are dropped
    at the end. At most `links_in_memory` links are kept from round to round, which changes only
    the speed.
    """
    slots = target.tocsc()
    tokens = slots.data.sum(dtype=float)
    cells = _cells(source, slots, links_in_memory)
    scales = np.ones((rounds + 1, source.shape[1]), np.float32)  # the start needs no scaling
    counts, likelihood = np.zeros(source.shape[1]), np.zeros(rounds + 1)
    for done in range(rounds):
        log_probability, counts = cells.e_step(scales[done])
        scales[done + 1] = 1 / np.maximum(counts, 1e-30)  # M step
        likelihood[done] = log_probability / tokens
        on_round(done, float(likelihood[done]))
    log_probability, table = cells.table(scales[rounds], smallest)
    likelihood[rounds] = log_probability / tokens
    on_round(rounds, float(likelihood[rounds]))
    if smallest > 0:
        table = normalised(table)
    trained = TranslationTable(table, counts.astype(np.float32), likelihood.astype(np.float32))
    return trained, scales[1:]


def _cells(
    source: sparse.csr_array, slots: sparse.csc_array, links_in_memory: float
) -> "BlockedCells | CompiledCells":
    links = np.diff(source.indptr)[slots.indices].sum()
    if links <= MOST_LINKS:
        return BlockedCells(source, slots, links_in_memory)
    from .compiled import CompiledCells

    return CompiledCells(source, slots)


class BlockedCells:
    """The cells of a table in training, block by block."""

    def __init__(self, source: sparse.csr_array, slots: sparse.csc_array, room: float) -> None:
        self._source, self._slots = source, slots
        self._room = room  # for how many more links
        self._spans = blocks.spans(source, slots.indices, slots.indptr)
        self._kept: dict[int, blocks.LinkBlock] = {}  # the others are made anew in every round
        self._values: dict[int, Floats] = {}

    def e_step(self, scale: Floats) -> tuple[float, Scores]:
        """Scale the last counts into probabilities, and turn those into new expected counts.

        Returns the log probability of all the target tokens, and each source token's total count.
        """
        log_probability, totals = 0.0, np.zeros(self._source.shape[1])
        for block, t, occurrences in self._scaled(scale):
            p = block.links.T @ t  # the probability of each slot
            log_probability += float(np.log(p) @ occurrences)
            t *= block.links @ (occurrences / p)  # each cell's share of its slots
            totals[block.sources] += sum_runs(t, block.runs)
        return log_probability, totals

    def table(self, scale: Floats, smallest: float) -> tuple[float, sparse.csr_array]:
        """End the training. Returns the log probability as above, and the table."""
        log_probability, cells = 0.0, []
        for number, (block, t, occurrences) in enumerate(self._scaled(scale)):
            log_probability += float(np.log(block.links.T @ t) @ occurrences)
            cells.append(block.cells(t, smallest))
            del self._values[number]
        self._kept.clear()
        return log_probability, blocks.gather(cells, (self._source.shape[1], self._slots.shape[1]))

    def _scaled(self, scale: Floats) -> Iterator[tuple[blocks.LinkBlock, Floats, Floats]]:
        """Each block, the probabilities of its cells, and how often each of its slots occurs."""
        slots = self._slots
        for number, span in enumerate(self._spans):
            block = self._kept.get(number)
            if block is None:
                block = blocks.link(self._source, slots.indices, slots.indptr, span)
            if number in self._values:
                self._values[number] *= block.for_cells(scale)
            else:
                self._values[number] = np.full(len(block.targets), 1 / slots.shape[1], np.float32)
                self._room -= block.links.nnz
                if self._room >= 0:
                    self._kept[number] = block
            yield block, self._values[number], slots.data[span]
