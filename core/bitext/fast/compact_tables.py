"""A sparse table of probabilities in about two bytes a cell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .arrays import Arrays, bounds_of, for_cells, normalised

_STEPS = 6  # for each factor of e, so a probability is kept to within 9%


def encode(table: sparse.csr_array) -> dict[str, NDArray[Any]]:
    """Each cell as a rounded logarithm and a gap from the one before; both compress well."""
    table = table.sorted_indices()
    lengths = np.diff(table.indptr)
    largest = for_cells(table, table.max(axis=1).toarray())
    gaps = np.diff(table.indices, prepend=0)
    firsts = table.indptr[:-1][lengths > 0]
    gaps[firsts] = table.indices[firsts]
    return {
        "lengths": lengths.astype(np.int32),
        "gaps": gaps.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy(),  # byte by byte
        "levels": np.round(_STEPS * np.log(largest / table.data)).clip(0, 255).astype(np.uint8),
    }


def decode(arrays: Arrays, shape: tuple[int, int]) -> sparse.csr_array:
    """The reverse of `encode`, with each row summing to 1 again."""
    lengths = arrays["lengths"]
    if lengths.sum() != len(arrays["levels"]) or arrays["gaps"].shape != (4, lengths.sum()):
        raise ValueError("a table's rows do not add up to its cells")
    bounds = bounds_of(lengths)
    # Sums may wrap round at 32 bits; their differences are right all the same.
    running = np.cumsum(arrays["gaps"].T.copy().view("<u4").ravel(), dtype=np.uint32)
    running -= np.repeat(np.append(np.uint32(0), running)[bounds[:-1]], lengths)
    values = np.exp(-np.arange(256, dtype=np.float32) / _STEPS)[arrays["levels"]]
    table = sparse.csr_array((values, running.view(np.int32), bounds), shape=shape)
    table.check_format()
    return normalised(table)
