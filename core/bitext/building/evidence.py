"""What two models, trained on some of a corpus, can measure in pairs that they did not see.

The HMM aligner knows about word order. `subword` knows the pieces of words that the aligner has
never met. Together they find more faults than either does alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...progress import Progress
from ..aligner import pharaoh
from ..aligner.links import PairAlignment
from ..aligner.model import Aligner
from ..corpus.pairs import Corpus, Pair, Side
from ..fast.arrays import Scores, batches
from ..models.subword import Subword
from ..models.surface import log_lengths
from ..training.monitor import TrainingMonitor
from .findings import opening
from .slips import deviation

LINKED = slice(0, 2)  # the features of `by_links` that are each side's share of linked letters
SIZE = 2  # the feature that is the log of the number of words

_PAIRS_AT_ONCE = 100  # `subword` compares them all with each other, and each needs one comparison
_LINKS_IN_MEMORY = 5_000_000


@dataclass(frozen=True)
class LengthRatio:
    """How much longer a corpus's second side usually is than its first."""

    usual: float  # the median log ratio
    deviation: float

    @classmethod
    def fit(cls, pairs: Sequence[Pair]) -> "LengthRatio":
        """Measure it in pairs of which some may be faulty."""
        ratios = cls(0.0, 1.0).z(pairs)
        usual = float(np.median(ratios))
        return cls(usual, deviation(ratios - usual))

    def z(self, pairs: Sequence[Pair]) -> Scores:
        """For each pair, by how many deviations its second side is longer than usual."""
        first, second = (log_lengths([pair.text(side) for pair in pairs]) for side in Side)
        return np.asarray((second - first - self.usual) / self.deviation, np.float64)


class Witnesses:
    """The two models. Each method that measures returns (pairs, features)."""

    def __init__(self, training: Corpus, lengths: LengthRatio, progress: Progress) -> None:
        self._lengths = lengths
        openings = training.with_pairs(map(opening, training.pairs))
        self._aligner = Aligner.train(openings, progress=progress)
        monitor = TrainingMonitor(progress, links_in_memory=_LINKS_IN_MEMORY)
        self._subword = Subword.train(training, monitor)

    def by_links(self, pairs: Sequence[Pair]) -> Scores:
        """Measure the pairs' alignments and lengths."""
        return self.with_links(pairs, keep=False)[0]

    def with_links(self, pairs: Sequence[Pair], keep: bool = True) -> tuple[Scores, list[str]]:
        """`by_links`, and each pair's links between the aligner's words, in Pharaoh's form."""
        rows, links = [], []
        for alignment in self._aligner.align([opening(pair) for pair in pairs]):
            rows.append(_of_alignment(alignment))
            if keep:
                links.append(pharaoh.write(alignment.links()))
        z = self._lengths.z(pairs)
        return np.column_stack([rows, _softened(z), np.log1p(z**2 / 3)]), links

    def by_pieces(self, pairs: Sequence[Pair], progress: Progress) -> Scores:
        """Measure `subword`'s signals."""
        scorer = self._subword
        signals = np.zeros((len(pairs), len(scorer.signals)))
        for part in batches(len(pairs), _PAIRS_AT_ONCE):
            progress("Measuring", part.start, len(pairs))
            read = [scorer.read([pair.text(side) for pair in pairs[part]], side) for side in Side]
            signals[part] = scorer.compare(*read).diagonal().T
        return np.hstack([signals, _softened(4 * signals)])


def _of_alignment(alignment: PairAlignment) -> list[float]:
    assert alignment.roles  # a trained aligner gives them
    linked, ends, lifts = [], [], []
    for side in Side:
        roles, coverage = alignment.roles[side], alignment.coverage(side)
        letters = np.multiply(roles.lengths, roles.is_word)
        linked.append(coverage @ letters / (letters.sum() + 3))
        # Where one side is cut short, the other one's second half has no links.
        ends.append(coverage[len(coverage) // 2 :].sum() / (len(coverage) / 2 + 1))
        lifts.append(alignment.log_lifts[side] / np.sqrt(len(coverage) + 1))
    size = np.log(sum(alignment.posteriors[0].shape) + 2)
    links = np.sqrt(coverage.sum())
    return [*linked, size, *ends, links, *lifts, *_softened(np.array(lifts))]


def _softened(values: Scores) -> Scores:
    """The values with the large ones drawn in, so that no single feature can outvote the rest."""
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))
