"""`subword`: spelling folded, then IBM Model 1 between four-letter pieces and between words.

`noyollo`, `moyollo` and `iyollo` are three rare words to `classic`. Here they share the piece
`iolo`, which gathers the counts of all three. Both languages are cut alike, so either may be the
one with the long words.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ..corpus.pairs import Side
from ..ibm1 import Floats
from ..spelling import Spelling
from ..tokens import Sentences, Word, folded_sentences, folded_words
from .base import Familiarity, Signal
from .pieces import UNKNOWN, Cut, PieceTable, PieceVocabulary, ngrams
from .surface import Lengths, Letters, Runs, Shapes, log_lengths, traits

SIGNALS = (
    Signal("forward", "Pieces, forward", "How well the candidate's pieces explain the query's."),
    Signal("reverse", "Pieces, reverse", "How well the query's pieces explain the candidate's."),
    Signal("words_forward", "Words, forward", "The same as forward, between whole words."),
    Signal("words_reverse", "Words, reverse", "The same as reverse, between whole words."),
    Signal("letters", "Shared letters", "Runs of letters in both: names, numbers, loanwords."),
    Signal("length", "Length", "How usual the ratio of the two lengths is."),
    Signal("shape", "Shape", "Whether the capitals and the closing signs go together."),
)
PAIRS_AT_ONCE = 32


@dataclass(frozen=True)
class Segmentation:
    """One way to cut words, with its two tables. Both tuples go by `Side`."""

    vocabularies: tuple[PieceVocabulary, ...]
    directions: tuple[PieceTable, ...]  # the first explains queries, the second candidates


@dataclass(frozen=True)
class SubwordTexts:
    cuts: tuple[Cut, ...]  # one for each view
    letters: Runs
    log_lengths: Floats
    traits: Sentences


@dataclass(frozen=True)
class PieceLink:
    """One pair of pieces inside a pair of words."""

    target: str
    source: str
    probability: float  # t(target | source)
    lift: float
    share: float  # of the link between the two words


@dataclass(frozen=True, eq=False)
class Subword:
    pieces: Segmentation
    whole_words: Segmentation
    letters: Letters
    lengths: Lengths
    shapes: Shapes

    @property
    def signals(self) -> tuple[Signal, ...]:
        return SIGNALS

    @property
    def views(self) -> tuple[Segmentation, Segmentation]:
        return self.pieces, self.whole_words

    def spelling(self, side: Side) -> Spelling:
        return self.letters.spelling.of_translations if side else self.letters.spelling

    def read(self, texts: Sequence[str], side: Side) -> SubwordTexts:
        sentences = self.sentences(texts, side)
        spelling = self.letters.spelling
        alike = sentences if spelling is self.spelling(side) else folded_sentences(texts, spelling)
        return SubwordTexts(
            tuple(view.vocabularies[side].cut(sentences) for view in self.views),
            self.letters.read(alike),
            log_lengths(texts),
            Sentences(map(traits, texts)),
        )

    def compare(self, queries: SubwordTexts, candidates: SubwordTexts) -> Floats:
        both = list(zip(self.views, queries.cuts, candidates.cuts, strict=True))
        with ThreadPoolExecutor(2) as threads:  # sparse products run side by side
            letters = threads.submit(queries.letters.cosines, candidates.letters)
            pairs = [
                (
                    threads.submit(view.directions[0].evidence, mine, theirs),
                    threads.submit(view.directions[1].evidence, theirs, mine),
                )
                for view, mine, theirs in both
            ]
        signals = [each for ahead, back in pairs for each in (ahead.result(), back.result().T)]
        z = self.lengths.z(queries.log_lengths, candidates.log_lengths)
        signals += [
            letters.result(),
            -2 * np.log1p(z**2 / 3),  # Student's t: a loose translation is not ruled out
            self.shapes.compare(queries.traits, candidates.traits),
        ]
        return np.stack(signals, axis=-1, dtype=np.float32)

    def sentences(self, texts: Sequence[str], side: Side) -> Sentences:
        return folded_sentences(texts, self.spelling(side))

    def words(self, text: str, side: Side) -> list[Word]:
        return folded_words(text, self.spelling(side))

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        if word.is_folded_away:
            return Familiarity.UNSEEN
        if word.key in self.whole_words.vocabularies[side].index:
            return Familiarity.SEEN
        numbers = self.pieces.vocabularies[side].numbers(word.key)
        mostly_known = 2 * numbers.count(UNKNOWN) <= len(numbers)
        return Familiarity.PIECES if mostly_known else Familiarity.UNSEEN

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
    ) -> Iterator[Floats]:
        for start in range(0, len(targets), PAIRS_AT_ONCE):
            batch = slice(start, start + PAIRS_AT_ONCE)
            yield from self.pieces.directions[side].shares(
                self._cut(targets[batch], side, self.pieces),
                self._cut(sources[batch], side.other, self.pieces),
            )

    def links(self, target: Word, source: Word, side: Side) -> list[PieceLink]:
        """The pairs of pieces that make up one cell of an alignment, strongest first."""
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
