"""`hmm`: the HMM aligner as a stored model, which has a lexicon and can rank candidates.

Ranking compares every query with every candidate, and aligning them all would take too long. So
it reads the aligner's tables as IBM Model 1 would, without word order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from scipy import sparse

from ...progress import Progress
from ...storage import store
from .. import hmm
from ..corpus.pairs import Corpus, Pair, Side
from ..fast.arrays import Floats, Ints, normalised, renumbered, row_batches
from ..lexicon.from_aligner import AlignerLexicon
from ..tokens import Word, folded_sentences
from ..training.monitor import TrainingMonitor
from .base import Familiarity, Scorer, ShareRows, Signal
from .kinds import Capability
from .surface import Lengths, Letters, LetterVectors, log_lengths

if TYPE_CHECKING:  # the aligner imports numba, so it waits until a model is trained or loaded
    from ..aligner.model import Aligner
    from ..aligner.words import NumberedText

CHANCE = 0.3  # the share of a word that is explained by nothing in the other sentence
SIGNALS = (
    Signal("links_forward", "Forward", "How well the candidate's words explain the query's."),
    Signal("links_reverse", "Reverse", "How well the query's words explain the candidate's."),
    Signal("letters", "Shared letters", "Runs of letters in both, as in names and loanwords."),
    Signal("length", "Length", "How usual the ratio of the two lengths is."),
)


@dataclass(frozen=True)
class HmmTexts:
    """Texts that are ready to be compared."""

    words: "NumberedText"
    letters: LetterVectors
    log_lengths: Floats


class HmmScorer(Scorer):
    """An aligner, and two signals that need no table. A person's corrections steer its training."""

    signals = SIGNALS
    starting_weights = (1.0, 1.0, 6.0, 0.6)
    capabilities = (Capability.ALIGN, Capability.LEXICON, Capability.WORD_ORDER)
    lexicon_method = "Each form is a word of its own. Both directions agree on every link."
    settings: ClassVar = {"rounds": hmm.ROUNDS, "prefixes": list(hmm.PREFIXES)}

    def __init__(self, aligner: "Aligner") -> None:
        self._aligner, self._lengths = aligner, Lengths.fit(aligner.corpus)

    @classmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        from ..aligner.model import Aligner
        from ..correcting import corrections

        def report(task: str, done: int, total: int) -> None:
            monitor.progress(monitor.task, done, total)

        steering = corrections.for_aligner(corpus, corrections.stored_for(corpus))
        return cls(Aligner.train(corpus, steering, report))

    def pack(self) -> dict[str, bytes]:
        from ..aligner import packing

        return packing.pack(self._aligner)

    @classmethod
    def unpack(cls, artefact: store.Artefact, corpus: Corpus, progress: Progress) -> Self:
        from ..aligner import packing

        return cls(packing.unpack(artefact, corpus))

    @property
    def training_notes(self) -> list[str]:
        corrected = len(self._aligner.text.corrections)
        return (
            [f"It used your corrected links, for {corrected:,} of the pairs."] if corrected else []
        )

    def word_aligner(self) -> "Aligner":
        return self._aligner

    def read(self, texts: Sequence[str], side: Side) -> HmmTexts:
        corpus = self._aligner.corpus
        letters = self._letters.read(folded_sentences(texts, corpus.spelling, corpus.signs[side]))
        return HmmTexts(self._aligner.text.number(texts, side), letters, log_lengths(texts))

    def compare(self, queries: HmmTexts, candidates: HmmTexts) -> Floats:
        z = self._lengths.z(queries.log_lengths, candidates.log_lengths)
        signals = [
            self._evidence(queries.words, candidates.words, Side.QUERY),
            self._evidence(candidates.words, queries.words, Side.CANDIDATE).T,
            queries.letters.cosines(candidates.letters),
            -2 * np.log1p(z**2 / 3),  # Student's t: a loose translation is not ruled out
        ]
        return np.stack(signals, axis=-1, dtype=np.float32)

    def words(self, text: str, side: Side) -> list[Word]:
        return self._aligner.text.tokenisers[side].words(text)

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        numbers = self._aligner.text.vocabularies[side].numbers
        if word.is_folded_away:
            return Familiarity.UNSEEN
        if word.key in numbers[0]:
            return Familiarity.SEEN
        has_known_start = word.key[: hmm.PREFIXES[1]] in numbers[1]
        return Familiarity.PIECES if has_known_start else Familiarity.UNSEEN

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[ShareRows]:
        texts = (targets, sources) if side is Side.QUERY else (sources, targets)
        for each in self._aligner.align([Pair(*both) for both in zip(*texts, strict=True)]):
            posteriors = each.posteriors[side] if side is Side.QUERY else each.posteriors[side].T
            if each.is_too_long:  # all is NULL's; this view of one zero takes no memory
                shape = len(each.words[side]), len(each.words[side.other])
                posteriors = np.broadcast_to(np.float32(0), shape)

            def rows(part: slice, linked: Floats = posteriors) -> Floats:
                null = np.maximum(1 - linked[part].sum(axis=1), 0)
                return np.column_stack([null, linked[part]])

            yield rows

    def lexicon(self, corpus: Corpus) -> AlignerLexicon:
        return AlignerLexicon(self, corpus, self._aligner)

    @cached_property
    def _letters(self) -> Letters:
        return Letters.fit(self._aligner.corpus)

    def _evidence(self, targets: "NumberedText", sources: "NumberedText", side: Side) -> Floats:
        """(targets, sources) the log of each target word's mean lift, over the tables and words."""
        tables, vocabulary = self._aligner.tables, self._aligner.text.vocabularies[side]
        total = np.zeros((len(targets.sentences), len(sources.sentences)), np.float32)
        for prefix, together in enumerate(tables.together):
            together = together if side is Side.CANDIDATE else together.T
            columns, mine = _by_form(targets, prefix, together.shape[1])
            rows, theirs = _by_form(sources, prefix, together.shape[0])
            chance = (vocabulary.occurrences[prefix][columns] + 1) / vocabulary.words
            theirs = normalised(theirs).multiply(
                1 / (tables.links[side.other][prefix][rows] + hmm.SMOOTHING)
            )
            theirs, counts = theirs.tocsr(), together[rows][:, columns].tocsr()
            unsure = hmm.SMOOTHING * theirs.sum(axis=1)
            for part in row_batches(theirs.shape[0], len(columns)):
                lifts = (theirs[part] @ counts).toarray() / chance + unsure[part, None]
                total[:, part] += mine @ np.log(CHANCE + (1 - CHANCE) * lifts).T
        # A long sentence has more evidence than a short one, but not in proportion.
        words = np.sqrt(np.maximum(targets.sentences.lengths, 1, dtype=np.float32))
        return np.asarray(total / len(tables.together) / words[:, None])


def _by_form(text: "NumberedText", prefix: int, forms: int) -> tuple[Ints, sparse.csr_array]:
    """The forms that occur in a text, and (sentences, those forms) how often."""
    used, places = renumbered(text.forms[prefix], forms)
    sentences = text.sentences
    parts = np.ones(len(sentences.ids), np.float32), places[sentences.ids], sentences.bounds
    return used, sparse.csr_array(parts, shape=(len(sentences), len(used)), copy=True)
