"""`subword`: spelling folded, then IBM Model 1 between four-letter pieces and between words.

`noyollo`, `moyollo` and `iyollo` are three rare words to `classic`. Here they share the piece
`iolo`, which gathers the counts of all three. Both languages are cut alike, so either may be the
one with the long words.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import ClassVar, Self

import numpy as np

from ...progress import Progress
from ...storage import store
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Floats, batches
from ..fast.sentences import Sentences
from ..lexicon.from_links import LinkLexicon
from ..spelling import Spelling
from ..tokens import Word, folded_sentences, folded_words
from ..training import subword_tables
from ..training.monitor import TrainingMonitor
from . import packing
from .base import Familiarity, PieceLink, Scorer, ShareRows, Signal
from .kinds import Capability
from .pieces import (
    PAIRS_AT_ONCE,
    TENSION,
    UNKNOWN,
    Cut,
    PieceTable,
    PieceVocabulary,
    Segmentation,
    ngrams,
)
from .surface import Lengths, Letters, LetterVectors, Shapes, log_lengths, traits

SIGNALS = (
    Signal("forward", "Pieces, forward", "How well the candidate's pieces explain the query's."),
    Signal("reverse", "Pieces, reverse", "How well the query's pieces explain the candidate's."),
    Signal("words_forward", "Words, forward", "The same as forward, between whole words."),
    Signal("words_reverse", "Words, reverse", "The same as reverse, between whole words."),
    Signal("letters", "Shared letters", "Runs of letters in both: names, numbers, loanwords."),
    Signal("length", "Length", "How usual the ratio of the two lengths is."),
    Signal("shape", "Shape", "Whether the capitals and the closing signs go together."),
)
_VIEWS = ("pieces", "words")  # as files name the two segmentations


@dataclass(frozen=True)
class SubwordTexts:
    """Texts that are ready to be compared."""

    cuts: tuple[Cut, ...]  # one for each view
    letters: LetterVectors
    log_lengths: Floats
    traits: Sentences


@dataclass(frozen=True, eq=False)
class Subword(Scorer):
    """Four translation tables, and three signals that need none."""

    pieces: Segmentation
    whole_words: Segmentation
    letters: Letters
    lengths: Lengths
    shapes: Shapes

    signals = SIGNALS
    starting_weights = (0.6, 0.4, 0.2, 0.3, 6.0, 0.6, 0.5)
    capabilities = (Capability.ALIGN, Capability.LEXICON, Capability.PIECE_LINKS)
    lexicon_method = "Forms with the same root count together."
    settings: ClassVar = {
        "rounds": subword_tables.ROUNDS,
        "piece_size": subword_tables.PIECE_SIZE,
        "window": subword_tables.WINDOW,
        "smallest": subword_tables.SMALLEST,
        "tension": TENSION,
    }

    @classmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        pieces, words = subword_tables.fit_segmentations(corpus, monitor)
        return cls(pieces, words, Letters.fit(corpus), Lengths.fit(corpus), Shapes.fit(corpus))

    def pack(self) -> dict[str, bytes]:
        surface = {
            "letters": [self.letters.sentences, self.letters.frequencies],
            "lengths": asdict(self.lengths),
            "shapes": self.shapes.counts,
        }
        files = {"surface.json": store.pack_json(surface)}
        for label, view in zip(_VIEWS, self.views, strict=True):
            vocabularies = [[each.pieces, each.size] for each in view.vocabularies]
            files[f"{label}.json"] = store.pack_json(vocabularies)
            for direction, table in zip(packing.DIRECTIONS, view.directions, strict=True):
                files[f"{label}-{direction}.npz"] = store.pack_arrays(table.arrays())
        return files

    @classmethod
    def unpack(cls, artefact: store.Artefact, corpus: Corpus, progress: Progress) -> Self:
        pieces, words = (_unpack_view(artefact, label) for label in _VIEWS)
        surface = artefact.json("surface.json")
        sentences, frequencies = surface["letters"]
        sentences = int(packing.number(sentences, least=1))
        letters = Letters(corpus.spelling, corpus.signs, sentences, packing.counts(frequencies))
        lengths = Lengths(
            packing.number(surface["lengths"]["mean"], least=-packing.LARGEST),
            packing.number(surface["lengths"]["deviation"], least=0.1),
        )
        shapes = {trait: packing.counts(row) for trait, row in surface["shapes"].items()}
        packing.require(any(shapes.values()), "it has no counts of shapes")
        return cls(pieces, words, letters, lengths, Shapes(shapes))

    @property
    def views(self) -> tuple[Segmentation, Segmentation]:
        """Both segmentations, in the order of their signals."""
        return self.pieces, self.whole_words

    def spelling(self, side: Side) -> Spelling:
        """How the words of one language are folded."""
        spelling = self.letters.spelling
        return spelling if side is Side.QUERY else spelling.of_translations

    def read(self, texts: Sequence[str], side: Side) -> SubwordTexts:
        sentences = self.sentences(texts, side)
        folded_alike = sentences
        if self.spelling(side) is not self.letters.spelling:
            folded_alike = folded_sentences(texts, self.letters.spelling, self.letters.signs[side])
        return SubwordTexts(
            tuple(view.vocabularies[side].cut(sentences) for view in self.views),
            self.letters.read(folded_alike),
            log_lengths(texts),
            Sentences(map(traits, texts)),
        )

    def compare(self, queries: SubwordTexts, candidates: SubwordTexts) -> Floats:
        with ThreadPoolExecutor(2) as threads:  # sparse products run side by side
            letters = threads.submit(queries.letters.cosines, candidates.letters)
            pending = []
            for view, query, candidate in zip(
                self.views, queries.cuts, candidates.cuts, strict=True
            ):
                forward = threads.submit(view.directions[Side.QUERY].evidence, query, candidate)
                reverse = threads.submit(view.directions[Side.CANDIDATE].evidence, candidate, query)
                pending.append((forward, reverse))
        signals = []
        for forward, reverse in pending:
            signals += [forward.result(), reverse.result().T]
        z = self.lengths.z(queries.log_lengths, candidates.log_lengths)
        signals += [
            letters.result(),
            -2 * np.log1p(z**2 / 3),  # Student's t: a loose translation is not ruled out
            self.shapes.compare(queries.traits, candidates.traits),
        ]
        return np.stack(signals, axis=-1, dtype=np.float32)

    def sentences(self, texts: Sequence[str], side: Side) -> Sentences:
        """Texts of one language as folded words."""
        return folded_sentences(texts, self.spelling(side), self.letters.signs[side])

    def words(self, text: str, side: Side) -> list[Word]:
        return folded_words(text, self.spelling(side), self.letters.signs[side])

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        if word.is_folded_away:
            return Familiarity.UNSEEN
        if word.key in self.whole_words.vocabularies[side].index:
            return Familiarity.SEEN
        numbers = self.pieces.vocabularies[side].numbers(word.key)
        mostly_known = 2 * numbers.count(UNKNOWN) <= len(numbers)
        return Familiarity.PIECES if mostly_known else Familiarity.UNSEEN

    def language_fit(self, text: str, side: Side, corpus: Corpus) -> float:
        """The mean log frequency, in that language, of the text's pieces."""
        vocabulary = self.pieces.vocabularies[side]
        frequencies = self.pieces.directions[side].frequencies
        words = self.content_words(text, side)
        pieces = np.array([piece for word in words for piece in vocabulary.numbers(word.key)], int)
        counts = np.where(pieces == UNKNOWN, 0, frequencies[pieces])
        return float(np.log((counts + 0.1) / frequencies.sum()).sum() / max(len(pieces), 1))

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        forward, words_forward = (
            view.directions[Side.QUERY].by_word(
                self._cut([query], Side.QUERY, view), self._cut([candidate], Side.CANDIDATE, view)
            )
            for view in self.views
        )
        letters = self.letters.by_word(query, candidate)
        return {"forward": forward, "words_forward": words_forward, "letters": letters}

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[ShareRows]:
        for batch in batches(len(targets), PAIRS_AT_ONCE):
            yield from self.pieces.directions[side].shares(
                self._cut(targets[batch], side, self.pieces),
                self._cut(sources[batch], side.other, self.pieces),
            )

    def lexicon(self, corpus: Corpus) -> LinkLexicon:
        return LinkLexicon(self, corpus)

    def piece_links(self, target: Word, source: Word, side: Side) -> list[PieceLink]:
        mine, theirs = (self.pieces.vocabularies[each] for each in (side, side.other))
        targets, sources = ngrams(target.key, mine.size), ngrams(source.key, theirs.size)
        rows, columns = np.array(theirs.numbers(source.key)), np.array(mine.numbers(target.key))
        direction = self.pieces.directions[side]
        lifts = direction.lifts(rows, columns).tocoo()
        t, total = direction.table.probabilities, float(lifts.sum())
        links = [
            PieceLink(targets[j], sources[i], float(t[rows[i], columns[j]]), lift, lift / total)
            for i, j, lift in zip(lifts.row, lifts.col, lifts.data.tolist(), strict=True)
        ]
        return sorted(links, key=lambda link: -link.lift)

    def _cut(self, texts: Sequence[str], side: Side, view: Segmentation) -> Cut:
        return view.vocabularies[side].cut(self.sentences(texts, side))


def _unpack_view(artefact: store.Artefact, label: str) -> Segmentation:
    query, candidate = (_unpack_vocabulary(*each) for each in artefact.json(f"{label}.json"))
    vocabularies, directions = (query, candidate), []
    for side in Side:
        arrays = packing.arrays(artefact, f"{label}-{packing.DIRECTIONS[side]}.npz")
        shape = len(vocabularies[side.other]), len(vocabularies[side])
        directions.append(PieceTable.of(arrays, shape))
    return Segmentation(vocabularies, tuple(directions))


def _unpack_vocabulary(pieces: Sequence[str], size: int) -> PieceVocabulary:
    packing.require(isinstance(size, int) and 0 <= size <= 20, "its pieces have an impossible size")
    return PieceVocabulary([packing.text(piece) for piece in pieces], size)
