"""T5's relative positions: attention is biased by how far a key stands from its query."""

import numpy as np
from numpy.typing import NDArray

BUCKETS = 32
MAX_DISTANCE = 128


def position_buckets(length: int, *, looks_ahead: bool) -> NDArray[np.int64]:
    """(queries, keys): which learnt bias each pair of positions gets.

    Near distances have a bucket each, and far ones share buckets that grow logarithmically. The
    encoder `looks_ahead`, so it spends half of its buckets on the keys that follow the query.
    """
    offsets = np.arange(length)[None, :] - np.arange(length)[:, None]
    if looks_ahead:
        buckets, distances = BUCKETS // 2, np.abs(offsets)
        first = np.where(offsets > 0, buckets, 0)
    else:
        buckets, distances = BUCKETS, np.maximum(-offsets, 0)
        first = np.zeros_like(offsets)
    near = buckets // 2
    growth = np.log2(np.maximum(distances, 1) / near) / np.log2(MAX_DISTANCE / near)
    far = np.minimum(near + (growth * (buckets - near)).astype(np.int64), buckets - 1)
    return np.asarray(first + np.where(distances < near, distances, far), dtype=np.int64)
