"""Which whole words `subword` links a word to, in its training pairs, and how much.

Aligning every pair of a common word in full takes seconds. But a word's share of another is at
most what it would be if the rest of its sentence explained nothing, and that bound is cheap. So
only the few target words that pass it are worked out in full.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from ...progress import Progress, silent
from ..fast.arrays import (
    Floats,
    Ints,
    Scores,
    batches,
    ranges,
    renumbered,
    row_batches,
    without_empty_columns,
)
from ..models.pieces import CHANCE, PAIRS_AT_ONCE, Cut, PieceTable
from ..tokens import has_letters
from .entries import LINKED

if TYPE_CHECKING:
    from .from_links import PieceWordlist

WordLink = tuple[int, str, float]  # a training pair, a word that is explained there, and its share
Linked = dict[str, list[WordLink]]  # by the word that explains
_ROUNDING = 1e-4
_CELLS_AT_ONCE = 3_000_000  # of the alignments; only a few in a hundred are worked out


def of_words(
    table: PieceTable, targets: "PieceWordlist", sources: "PieceWordlist", keys: set[str]
) -> Linked:
    """`in_pairs` for some source words, in all the pairs that have them."""
    pairs = np.array(sources.pairs_with(keys))
    sizes = targets.sentences.lengths[pairs].astype(int) * sources.sentences.lengths[pairs]
    ends = np.flatnonzero(np.diff(np.cumsum(sizes) // _CELLS_AT_ONCE)) + 1
    firm: Linked = {}
    for batch in (each.tolist() for each in np.split(pairs, ends)):
        for pair, source, target, share in _firm(
            table, targets.cut(batch), sources.cut(batch), keys
        ):
            firm.setdefault(source, []).append((batch[pair], target, share))
    weak = keys - firm.keys()
    if weak:
        return firm | in_pairs(table, targets, sources, sources.pairs_with(weak), weak)
    return firm


def in_pairs(
    table: PieceTable,
    targets: "PieceWordlist",
    sources: "PieceWordlist",
    pairs: Sequence[int],
    only: Collection[str] = (),
    progress: Progress = silent,
) -> Linked:
    """The links of each source word in these pairs.

    A word with no firm link anywhere keeps the best link of each of its occurrences.
    """
    firm: Linked = {}
    weak: Linked = {}
    for part in batches(len(pairs), PAIRS_AT_ONCE):
        progress("Aligning the training pairs", part.start, len(pairs))
        batch = pairs[part]
        cuts = targets.cut(batch), sources.cut(batch)
        mine, theirs = (cut.sentences for cut in cuts)
        is_word = np.array([has_letters(word) for word in mine.types], bool)
        is_asked = np.array([not only or word in only for word in theirs.types], bool)
        for k, (index, share_rows) in enumerate(zip(batch, table.shares(*cuts), strict=True)):
            rows, columns = mine.words(k), theirs.words(k)
            shares = share_rows(slice(None))[:, 1:][:, is_asked[columns]]
            shares[~is_word[rows]] = 0
            columns = columns[is_asked[columns]]
            best = shares.max(axis=0, initial=1e-9)
            for i, j in np.argwhere(shares >= np.minimum(best, LINKED)).tolist():
                link = index, mine.types[rows[i]], float(shares[i, j])
                links = firm if best[j] >= LINKED else weak
                links.setdefault(theirs.types[columns[j]], []).append(link)
    return weak | firm


def _firm(
    table: PieceTable, targets: Cut, sources: Cut, keys: Collection[str]
) -> Iterator[tuple[int, str, str, float]]:
    """The cells of `PieceTable.shares` that reach `LINKED`, as (pair, source, target, share)."""
    mine, theirs, owners = targets.sentences, sources.sentences, targets.sentences.owners
    priors = list(sources.priors())
    weights = np.stack([prior.data for prior in priors])  # (bins, source tokens)
    doubt = 1 - sources.means @ table.trust[sources.used]
    unsure = np.stack([prior @ doubt for prior in priors])[targets.bins, owners]
    chance = CHANCE + (1 - CHANCE) * unsure  # (target tokens,)

    def shares(rows: Ints, columns: Ints) -> tuple[Ints, Ints, Scores]:
        """Each target token of `rows`, shared among chance and these source tokens of its pair."""
        bounds = np.searchsorted(columns, theirs.bounds)
        firsts, sizes = bounds[owners[rows]], np.diff(bounds)[owners[rows]]
        i = np.repeat(rows, sizes)
        j = columns[ranges(firsts, sizes)]
        lifts = _lifts(table, targets, sources, mine.ids[i], theirs.ids[j])
        linked = (1 - CHANCE) * weights[targets.bins[i], j] * lifts
        return i, j, linked / (chance + np.bincount(i, linked, len(chance)))[i]

    is_asked = np.array([word in keys for word in theirs.types], bool)[theirs.ids]
    rows, columns = (np.arange(len(each.ids), dtype=np.int32) for each in (mine, theirs))
    # First the bound, with the asked words alone. Then in full, for the targets that pass it.
    i, _, most = shares(rows, columns[is_asked])
    i, j, share = shares(np.unique(i[most >= LINKED - _ROUNDING]), columns)
    kept = is_asked[j] & (share >= LINKED)
    found = owners[i[kept]], theirs.ids[j[kept]], mine.ids[i[kept]], share[kept]
    for pair, source, target, part in zip(*(each.tolist() for each in found), strict=True):
        if has_letters(mine.types[target]):
            yield pair, theirs.types[source], mine.types[target], part


def _lifts(table: PieceTable, targets: Cut, sources: Cut, rows: Ints, columns: Ints) -> Floats:
    """(cells,) the mean lift between the pieces of target type `rows` and source type `columns`."""
    (mine, rows), (theirs, columns) = _narrowed(targets, rows), _narrowed(sources, columns)
    by_piece = mine.means @ table.lifts(theirs.used, mine.used).T  # (target types, source pieces)
    lifts = np.empty(len(rows), np.float32)
    for part in row_batches(by_piece.shape[0], max(theirs.means.shape)):
        by_word = theirs.means @ by_piece[part].T.toarray(order="C")
        here = (part.start <= rows) & (rows < part.stop)
        lifts[here] = by_word[columns[here], rows[here] - part.start]
    return lifts


class _Types(NamedTuple):
    means: sparse.csr_array  # (types, used)
    used: Ints  # the pieces that they have


def _narrowed(cut: Cut, types: Ints) -> tuple[_Types, Ints]:
    """Only these types and their pieces, and each one's new number."""
    distinct, places = renumbered(types, cut.means.shape[0])
    means, used = without_empty_columns(cut.means[distinct])
    return _Types(means, cut.used[used]), places
