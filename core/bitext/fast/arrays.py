"""The types of arrays, and the few operations on them that all the tuned code needs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]
Scores = NDArray[np.float64]
Arrays = Mapping[str, NDArray[Any]]  # as they are stored in one file

DENSE_CELLS = 500_000
"""Large products are worked out in parts, so that no array of scores has many more cells."""


def batches(total: int, size: int) -> Iterator[slice]:
    """Slices that cover `total` items in order, `size` of them at a time."""
    for start in range(0, total, size):
        yield slice(start, min(start + size, total))


def row_batches(rows: int, columns: int, cells: int = DENSE_CELLS) -> Iterator[slice]:
    """Slices that cover the rows of a matrix, each with about `cells` cells and at least a row."""
    return batches(rows, max(1, cells // max(columns, 1)))


def bounds_of(lengths: NDArray[Any]) -> Ints:
    """Where runs of these lengths begin if laid end to end, then their end: [2, 3] → [0, 2, 5]."""
    return np.append(0, np.cumsum(lengths)).astype(np.int32)


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> Indices:
    """Many ranges laid end to end: starts [5, 1] and lengths [2, 3] → [5, 6, 1, 2, 3]."""
    bounds = bounds_of(lengths)
    return np.asarray(np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1]))


def sum_runs(values: Floats, lengths: Ints) -> Floats:
    """The sum of each run of `values`. The runs have these lengths, and follow each other."""
    sums = np.zeros(len(lengths), np.float32)
    filled = lengths > 0
    sums[filled] = np.add.reduceat(values, (np.cumsum(lengths) - lengths)[filled])
    return sums


def for_cells(matrix: sparse.csr_array, by_row: NDArray[Any]) -> NDArray[Any]:
    """Repeat a value for each row, so that there is one for each entry of `matrix.data`."""
    return np.repeat(by_row, np.diff(matrix.indptr))


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each non-empty row scaled to sum to 1."""
    data = for_cells(matrix, sum_runs(matrix.data, np.diff(matrix.indptr)))
    np.divide(matrix.data, data, out=data)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def renumbered(numbers: Ints, size: int) -> tuple[Ints, Ints]:
    """The distinct ones of some numbers below `size`, and each number's place among those.

    This is `np.unique(numbers, return_inverse=True)` without its sort.
    """
    occurs = np.zeros(size, bool)
    occurs[numbers] = True
    places = np.cumsum(occurs, dtype=np.int32) - 1
    return np.flatnonzero(occurs).astype(np.int32), places[numbers]


def without_empty_columns(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Ints]:
    """The matrix without them, and the former number of each column that is left."""
    used, columns = renumbered(matrix.indices, matrix.shape[1])
    shape = matrix.shape[0], len(used)
    return sparse.csr_array((matrix.data, columns, matrix.indptr), shape=shape), used
