"""The links of IBM Model 1 as sparse matrices, with which no Python loop ever sees a word.

Three terms are used throughout `fast/`:

- a *slot* is one distinct target token in one pair;
- a *cell* is one (source, target) entry of the table, for tokens that meet in some pair;
- a *link* joins a slot to a cell that could explain it.

Links are made in *blocks* of target tokens, small enough to stay in the processor's cache.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from .arrays import Floats, Ints

Cells = tuple[Ints, Ints, Floats]  # the source, the target and the probability of each

LINKS_PER_BLOCK = 200_000


@dataclass(frozen=True)
class LinkBlock:
    """The links of some target tokens. The cells of each source token stand together."""

    links: sparse.csr_array  # (cells, slots) the weight of the cell's source in the slot's pair
    targets: Ints  # (cells,)
    sources: Ints  # those that have cells here
    runs: Ints  # how many cells each of them has

    def for_cells(self, values: Floats) -> Floats:
        """(cells,) from a value for every source token."""
        return np.repeat(values[self.sources], self.runs)

    def cells(self, t: Floats, smallest: float) -> Cells:
        """The cells whose probability in `t` is at least `smallest`."""
        sources = np.repeat(self.sources, self.runs)
        if smallest == 0:
            return sources, self.targets, t
        kept = np.flatnonzero(t >= smallest)
        return sources[kept], self.targets[kept], t[kept]


def spans(source: sparse.csr_array, pairs: Ints, bounds: Ints) -> list[slice]:
    """The slots of each block.

    Slots are ordered by target token. `pairs` gives the pair of each, and `bounds` says where each
    target token's slots begin. `source` is as for `em.fit`.
    """
    links_of_slot = np.diff(source.indptr)[pairs]
    links_before = np.append(0, np.cumsum(links_of_slot))[bounds]  # (targets + 1,)
    size = max(LINKS_PER_BLOCK, 2 * source.shape[1])
    first_targets = np.searchsorted(links_before, np.arange(0, links_before[-1], size))
    edges = np.unique(np.append(bounds[first_targets], len(pairs)))
    return [slice(start, stop) for start, stop in pairwise(edges)]


def link(source: sparse.csr_array, pairs: Ints, bounds: Ints, span: slice) -> LinkBlock:
    """Make the block for one of the `spans`, without a sort.

    Turning the (slots, sources) matrix from rows to columns groups the links by source and keeps
    them in the order of their targets. So the links of each cell end up side by side.
    """
    links = source[pairs[span]].tocsc()
    first, last = np.searchsorted(bounds, [span.start, span.stop - 1], side="right") - 1
    target_of_slot = np.repeat(np.arange(first, last + 1), np.diff(bounds[first : last + 2]))
    targets = target_of_slot.astype(np.int32).take(links.indices)
    # A new cell begins wherever the target or the source changes.
    opens_cell = np.ones(links.nnz + 1, bool)
    np.not_equal(targets[1:], targets[:-1], out=opens_cell[1:-1])
    opens_cell[links.indptr] = True
    starts = np.flatnonzero(opens_cell).astype(links.indices.dtype)
    cells = len(starts) - 1
    sources = np.flatnonzero(np.diff(links.indptr)).astype(np.int32)
    return LinkBlock(
        sparse.csr_array((links.data, links.indices, starts), shape=(cells, links.shape[0])),
        targets.take(starts[:-1]),
        sources,
        np.diff(np.searchsorted(starts, links.indptr[sources]), append=cells).astype(np.int32),
    )


def gather(blocks: list[Cells], shape: tuple[int, int]) -> sparse.csr_array:
    """The cells of all blocks as one (sources, targets) table. It empties `blocks`, for room."""
    if not blocks:
        return sparse.csr_array(shape, dtype=np.float32)
    sources, targets, t = (np.concatenate(each) for each in zip(*blocks, strict=True))
    blocks.clear()
    return sparse.csr_array((t, (sources, targets)), shape=shape)
