"""The E step for a *block*: a run of pairs that one core aligns at a time.

The cells of a block's pairs lie end to end in flat arrays, each pair's row by row. Rows are the
words of the first side, and columns those of the second. Every tuple of two goes by `Side`; for a
direction, that is the side whose words it explains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from .. import hmm
from ..corpus.pairs import Side
from ..fast.arrays import Floats, Indices, Ints, Scores, for_cells
from ..fast.compiling import cores
from . import forward_backward, lifts
from .tables import Tables
from .words import NumberedText

MOST_CELLS = 4_000_000
"""A pair with more cells is left out. One of this size takes about 200 MB while it is aligned."""
MOST_WORDS = 20_000  # on one side, however short the other is
TOO_LONG = (
    f"the pair is too long. A side may have {MOST_WORDS:,} words, and the two sides' words "
    f"multiplied may be {MOST_CELLS:,}. Split it into sentences."
)

_LARGEST_BLOCK = 1_000_000
_SMALLEST_BLOCK = 50_000
_CELLS_AT_ONCE = 4_000_000  # in the blocks of all cores, so that more cores need no more memory


def are_too_long(texts: Sequence[NumberedText]) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """(pairs,) whether each is left out for its length."""
    heights, widths = (text.sentences.lengths.astype(np.int64) for text in texts)
    return np.asarray((heights * widths > MOST_CELLS) | (np.maximum(heights, widths) > MOST_WORDS))


class BlockLayout:
    """Where the blocks of some pairs begin and end."""

    def __init__(self, texts: Sequence[NumberedText]) -> None:
        self.texts, self.too_long = texts, are_too_long(texts)
        heights, widths = (text.sentences.lengths.astype(np.int64) for text in texts)
        self.cells = np.where(self.too_long, 0, heights * widths)  # (pairs,)
        at_once = min(int(self.cells.sum()) // 4, _CELLS_AT_ONCE)
        size = np.clip(at_once // cores(), _SMALLEST_BLOCK, _LARGEST_BLOCK)
        starts = np.flatnonzero(np.diff(np.cumsum(self.cells) // size)) + 1
        edges = sorted({0, *starts.tolist(), len(self.cells)})
        self.spans = [range(first, last) for first, last in pairwise(edges)]


@dataclass(frozen=True, eq=False)
class Expectation:
    """What one E step found in a block."""

    posteriors: tuple[Floats, ...]  # (cells,)
    jump_counts: tuple[Scores, ...]
    log_lifts: tuple[Scores, ...]  # (pairs,) the log of how much likelier than chance that side is
    links: sparse.csr_array  # (row words, column words) the counts that both directions agree on


class Block:
    """Some pairs of a layout, with the lifts of their cells.

    For training pairs, `trained_links` are the links that the tables were made from, and each
    pair's own are left out. For pairs that training never saw it is None.
    """

    def __init__(
        self,
        layout: BlockLayout,
        pairs: range,
        tables: Tables,
        trained_links: sparse.csr_array | None,
    ) -> None:
        self.pairs, self._tables, self._texts = pairs, tables, layout.texts
        sentences = [text.sentences for text in layout.texts]
        edges = [each.bounds[pairs.start : pairs.stop + 1] for each in sentences]
        self.bounds = edges[0] - edges[0][0], edges[1] - edges[1][0]
        self.types = [sentences[side].ids[edges[side][0] : edges[side][-1]] for side in Side]
        self.cell_bounds: Indices = np.append(0, np.cumsum(layout.cells[pairs.start : pairs.stop]))
        self._shape = len(self.types[0]), len(self.types[1])
        self._row_pairs = np.repeat(np.arange(len(pairs), dtype=np.int32), np.diff(self.bounds[0]))

        self._was_trained_on = trained_links is not None
        self.own = self.no_links()
        if trained_links is not None:
            rows = trained_links[edges[0][0] : edges[0][-1]]
            parts = rows.data, rows.indices - edges[1][0], rows.indptr
            self.own = sparse.csr_array(parts, shape=self._shape)

        cells = int(self.cell_bounds[-1])
        self._lifts = np.ones(cells, np.float32), np.ones(cells, np.float32)
        self._source_factors = [np.ones(size) for size in self._shape]  # by the source's side
        self._nulls: list[Floats] = []
        self._look_up_tables()
        self._add_spelling()

    def no_links(self) -> sparse.csr_array:
        """An empty matrix of links."""
        return sparse.csr_array(self._shape, dtype=np.float32)

    def e_step(self, earlier: sparse.csr_array) -> Expectation:
        """Align the pairs both ways. `earlier` is a guess at their links, for fertility."""
        # Each source word pays for all its earlier links, and a link gets its own part back.
        cells, refunds = self._cells_of(earlier), np.exp(hmm.FERTILITY_COST * earlier.data)
        taken, found = _link_sums(earlier), []
        for side in Side:
            source = side.other
            factors = self._source_factors[source] * np.exp(-hmm.FERTILITY_COST * taken[source])
            cell_lifts = self._lifts[side].copy()
            cell_lifts[cells] *= refunds
            jump_rows = self._tables.vocabularies[source].jump_rows[self.forms(source, 0)]
            posteriors, jump_counts, log_weights = forward_backward.posteriors(
                cell_lifts,
                self.cell_bounds,
                self.bounds[source],
                self.bounds[side],
                source is Side.QUERY,
                factors.astype(np.float32),
                self._nulls[side],
                jump_rows,
                self._tables.jumps[side],
            )
            # A jump has the weight 1 and NULL has its odds, so a probability is over their sum.
            scaling = np.append(0, np.cumsum(np.log1p(self._nulls[side], dtype=np.float64)))
            found.append(
                (posteriors, jump_counts, log_weights - np.diff(scaling[self.bounds[side]]))
            )
        both, jumps, log_lifts = zip(*found, strict=True)
        agreed = forward_backward.agreement(
            both[0], both[1], self.cell_bounds, *self.bounds, hmm.SMALLEST_COUNT
        )
        return Expectation(both, jumps, log_lifts, sparse.csr_array(agreed, shape=self._shape))

    def forms(self, side: Side, prefix: int) -> Ints:
        """(words,) the number of each word's form in one of the tables."""
        return np.asarray(self._texts[side].forms[prefix][self.types[side]])

    def _look_up_tables(self) -> None:
        tables, own_links = self._tables, _link_sums(self.own)
        own_words = [np.full(size, self._was_trained_on, np.float32) for size in self._shape]
        for prefix, table in enumerate(tables.together):
            forms = self.forms(Side.QUERY, prefix), self.forms(Side.CANDIDATE, prefix)
            rarities = []
            for side in Side:
                vocabulary, here = tables.vocabularies[side], (forms[side], self.bounds[side])
                links = lifts.in_other_pairs(tables.links[side][prefix], *here, own_links[side])
                seen = lifts.in_other_pairs(vocabulary.occurrences[prefix], *here, own_words[side])
                chance = (seen + 1) / vocabulary.words
                rarities.append((1 / (hmm.SMOOTHING * chance)).astype(np.float32))
                factor = hmm.SMOOTHING / (links + hmm.SMOOTHING)
                self._source_factors[side] *= factor**hmm.PREFIX_WEIGHT
                if prefix == 0:
                    self._nulls.append(_null_odds(links, seen, tables.link_rate(side)))
            if table.nnz > 0:
                lifts.multiply_by_table(
                    self._lifts,
                    _parts(table),
                    table.shape[1],
                    _parts(self.own),
                    forms,
                    (rarities[0], rarities[1]),
                    np.argsort(forms[0], kind="stable"),
                    self._row_pairs,
                    self.bounds,
                    self.cell_bounds,
                )
        for each in self._lifts:  # `each **= PREFIX_WEIGHT`, but several times as fast
            np.log(each, out=each)
            each *= hmm.PREFIX_WEIGHT
            np.exp(each, out=each)

    def _add_spelling(self) -> None:
        first, second = self._texts
        cells, bonuses = lifts.shared_letters(
            (first.letters[self.types[0]], second.letters[self.types[1]]),
            (first.lengths[self.types[0]], second.lengths[self.types[1]]),
            self.bounds,
            self.cell_bounds,
            _spelling_bonuses(),
        )
        for each in self._lifts:
            each[cells] *= bonuses

    def _cells_of(self, links: sparse.csr_array) -> Indices:
        """Where each link lies in the flat arrays."""
        pairs = self._row_pairs
        rows_above = np.arange(len(pairs)) - self.bounds[0][pairs]
        row_starts = self.cell_bounds[pairs] + rows_above * np.diff(self.bounds[1])[pairs]
        return np.asarray(for_cells(links, row_starts - self.bounds[1][pairs]) + links.indices)


def _parts(matrix: sparse.csr_array) -> lifts.SparseParts:
    """Its arrays, always of the same types, so that each loop is compiled once."""
    return matrix.data, np.asarray(matrix.indices, np.int32), np.asarray(matrix.indptr, np.int32)


def _link_sums(links: sparse.csr_array) -> tuple[Floats, Floats]:
    """The links of each row word, and of each column word."""
    height, width = links.shape
    return links @ np.ones(width, np.float32), np.ones(height, np.float32) @ links


def _null_odds(links: Scores, occurrences: Scores, usual: float) -> Floats:
    """`hmm.null_odds` for many words."""
    usual = float(np.clip(usual, 0.01, 0.99))
    rate = np.clip((links + 2 * usual) / (occurrences + 2), 0.01, 0.99)
    return np.asarray(hmm.NULL_ODDS * ((1 - rate) / rate) / ((1 - usual) / usual), np.float32)


def _spelling_bonuses() -> Floats:
    """`hmm.spelling_bonus` as (shared letters, the sum of both lengths)."""
    shared, lengths = np.ogrid[: hmm.SPELLING_LETTERS + 1, : 2 * hmm.SPELLING_LETTERS + 1]
    above = (2 * shared / (lengths + 2) - hmm.SPELLING_FROM) / (1 - hmm.SPELLING_FROM)
    return np.asarray(hmm.SPELLING_BONUS ** np.clip(above, 0, 1), np.float32)
