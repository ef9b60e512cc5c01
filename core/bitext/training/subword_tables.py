"""Training the tables of `subword`.

Each few target words form a small pair of their own, with only the source words near the same
relative place. That gives EM the diagonal prior, and makes its cost linear in sentence length.
"""

from functools import partial

import numpy as np
from scipy import sparse

from ..corpus.pairs import Corpus, Side
from ..fast import em
from ..fast.arrays import Arrays, bounds_of, for_cells, ranges
from ..fast.sentences import Sentences
from ..models.pieces import (
    UNKNOWN,
    Cut,
    PieceTable,
    PieceVocabulary,
    Segmentation,
    closeness,
    ngrams,
)
from ..tokens import folded_sentences
from .monitor import TrainingMonitor

PIECE_SIZE = 4
ROUNDS = 5
SEGMENT = 3  # target words that share a window
WINDOW = 12  # source words that may explain them
NULL = 0.1  # the chance of aligning to no word
SMALLEST = 1e-3  # the least probability that is kept
FEWEST = 0.02  # the least expected count that is kept
MOST_PIECES = 20_000  # a larger vocabulary loses the pieces that occur once


def fit_segmentations(corpus: Corpus, monitor: TrainingMonitor) -> list[Segmentation]:
    """Train the tables between pieces, then those between whole words, each in both directions."""
    spellings = corpus.spelling, corpus.spelling.of_translations
    sides = [
        folded_sentences(corpus.texts(side), spellings[side], corpus.signs[side]) for side in Side
    ]
    views: list[Segmentation] = []
    key = f"subword-{corpus.spelling}-{corpus.token_fingerprint}"
    for size in (PIECE_SIZE, 0):
        vocabularies = tuple(_vocabulary(sentences, size) for sentences in sides)
        cuts = [vocabularies[side].cut(sides[side]) for side in Side]
        packed = []
        for side in Side:
            shape = len(vocabularies[side.other]), len(vocabularies[side])
            fit = partial(_table, cuts[side], cuts[side.other], shape, monitor.links_in_memory)
            packed.append((monitor.table(key, 2 * len(views) + side, 4, ROUNDS, fit), shape))
        # Unpacked from its stored form, a table scores as a stored one does.
        directions = tuple(PieceTable.of(arrays, shape) for arrays, shape in packed)
        views.append(Segmentation(vocabularies, directions))
    return views


def _vocabulary(sentences: Sentences, size: int) -> PieceVocabulary:
    pieces = Sentences(ngrams(word, size) for word in sentences.types)
    counts = np.bincount(sentences.ids) @ pieces.matrix()
    order = np.argsort(-counts, kind="stable")
    if size > 0 and len(order) > MOST_PIECES:
        order = order[counts[order] > 1]
    return PieceVocabulary([pieces.types[i] for i in order], size)


def _table(
    targets: Cut,
    sources: Cut,
    shape: tuple[int, int],
    links_in_memory: float,
    on_round: em.OnRound,
) -> Arrays:
    source, target = _matrices(targets, sources, shape)
    frequencies = target.sum(axis=0)
    target = target.tocsc()  # as EM needs it, so that it makes no second copy
    table, _ = em.fit(source, target, ROUNDS, SMALLEST, on_round, links_in_memory)
    del source, target  # they are several times the table's size
    table = _pruned(table)
    return PieceTable(table, frequencies).arrays()


def _pruned(table: em.TranslationTable) -> em.TranslationTable:
    """Without what scoring does not need: NULL's row, the unknown piece, and the rarest cells."""
    t, counts = table.probabilities[:-1], table.counts[:-1]
    t.data[t.data * for_cells(t, counts) < FEWEST] = 0
    t.data[t.indices == UNKNOWN] = 0
    t.data[t.indptr[UNKNOWN] : t.indptr[UNKNOWN + 1]] = 0
    t.eliminate_zeros()
    return em.TranslationTable(t, counts, table.likelihood)


def _matrices(
    targets: Cut, sources: Cut, shape: tuple[int, int]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """What EM takes: (segments, source pieces and NULL), and (segments, target pieces)."""
    target_words, source_words = _segments(targets.sentences, sources.sentences)
    weights = _weights(sources, shape[0])
    totals = source_words @ weights.sum(axis=1)  # scaled here, since the product is large
    source_words.data *= (1 - NULL) / for_cells(source_words, totals)
    null = sparse.csr_array(np.full((source_words.shape[0], 1), NULL, np.float32))
    with_null = sparse.csr_array(sparse.block_diag([weights, np.ones((1, 1), np.float32)]))
    source = sparse.hstack([source_words, null], format="csr") @ with_null
    return source, target_words @ _weights(targets, shape[1])


def _weights(cut: Cut, pieces: int) -> sparse.csr_array:
    """(types, pieces) over the whole vocabulary."""
    means = cut.means
    data = means.data * for_cells(means, cut.heft)
    return sparse.csr_array(
        (data, cut.used[means.indices], means.indptr), shape=(means.shape[0], pieces)
    )


def _segments(targets: Sentences, sources: Sentences) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(segments, target types) counts, and (segments, source types) the prior of each window."""
    # Divide each target sentence into segments of about equal length.
    per_sentence = np.ceil(targets.lengths / SEGMENT).astype(np.int32)
    sentence = np.repeat(np.arange(len(targets)), per_sentence)  # (segments,)
    owners = targets.owners
    places = np.arange(len(owners)) - targets.bounds[owners]
    first = np.cumsum(per_sentence) - per_sentence
    segment = first[owners] + places * per_sentence[owners] // targets.lengths[owners]  # (tokens,)
    sizes = np.bincount(segment)
    centres = np.bincount(segment, targets.positions) / sizes

    # Give each segment the source words around the same relative place.
    widths = np.minimum(sources.lengths[sentence], WINDOW)
    nearest = np.searchsorted(sources.owners + sources.positions.astype(float), sentence + centres)
    starts = np.clip(
        nearest - widths // 2, sources.bounds[sentence], sources.bounds[sentence + 1] - widths
    )
    tokens, bounds = ranges(starts, widths), bounds_of(widths)
    distances = (sources.positions[tokens] - np.repeat(centres, widths)).astype(np.float32)
    prior = closeness(distances, sources.lengths[sources.owners[tokens]])

    return (
        sparse.csr_array((np.ones(len(owners), np.float32), targets.ids, bounds_of(sizes))),
        sparse.csr_array(
            (prior, sources.ids[tokens], bounds), shape=(len(sizes), len(sources.types))
        ),
    )
