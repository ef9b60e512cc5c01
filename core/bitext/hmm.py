"""An HMM word aligner (Vogel et al., 1996), written to be read after `ibm1.py`.

IBM Model 1 ignores word order. But if one word translates source word 4, the next one often
translates source word 5. A hidden Markov model (HMM) uses that. It reads the target sentence word
by word, and *jumps* each time to the source word that is translated. EM learns which jumps are
usual, together with which words translate each other.

Five additions make it work on a small corpus. Each is marked in the code.

1. Agreement (Liang et al., 2006): a link counts only as far as both directions believe in it.
2. Prefixes: `casa` and `casas` share their evidence.
3. Leaving one out: a pair is aligned with the counts of the other pairs. Otherwise a rare word
   would collect every link of its own sentence.
4. Spelling: words that are spelt alike, such as names and numbers, are likely to be linked.
5. Fertility: a source word that has a link already is less likely to get another.

Model 1 cannot tell which `the` belongs to which `die`. This model can:

>>> pairs = [("the cat", "die katze"), ("the woman", "die frau"), ("she sees", "sie sieht")]
>>> pairs.append(("the cat sees the woman", "die katze sieht die frau"))
>>> model = train([(source.split(), target.split()) for source, target in pairs])
>>> model.links[3].argmax(axis=1).tolist()
[0, 1, 2, 3, 4]

This file is for reading, and for short sentences. `aligner/` gives the same numbers much sooner.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from .ibm1 import SentencePair

ROUNDS = 6
ROUNDS_BEFORE_JUMPS = 2  # the first links are too poor to learn jumps from
PREFIXES = (None, 5, 4, 3)  # letters that each table keeps of a word; None keeps them all
PREFIX_WEIGHT = 0.3  # the power to which each table's opinion is raised
SMOOTHING = 0.2  # links that each word is given before any are counted
NULL_ODDS = 0.04  # that an average word translates nothing
FARTHEST = 5  # jumps of this many words or more are counted together
COMMON_WORDS = 30  # so many words learn jumps of their own
JUMP_SMOOTHING = 5  # jumps that each of those borrows from all the others
SPELLING_FROM = 0.4  # the likeness of two words at which their bonus begins
SPELLING_BONUS = 300  # the most that it can multiply by
SPELLING_LETTERS = 24  # of each word are compared
FERTILITY_COST = 2  # each link that a source word has divides its chances by e to this power
SMALLEST_COUNT = 0.1  # divided by the words of a pair; a smaller count is dropped

Matrix = NDArray[np.float64]
Form = tuple[int | None, str]  # the length of a prefix, and that prefix of some word


class Counts:
    """What the links of some pairs say about words."""

    def __init__(self, pairs: Sequence[SentencePair], links: Sequence[Matrix]) -> None:
        self.target_words = sum(len(targets) for _, targets in pairs)
        self.all_links = sum(float(matrix.sum()) for matrix in links)
        self.occurrences: dict[Form, float] = defaultdict(float)  # of a target form
        self.source_links: dict[Form, float] = defaultdict(float)
        self.target_links: dict[Form, float] = defaultdict(float)
        self.together: dict[tuple[Form, Form], float] = defaultdict(float)
        for (sources, targets), matrix in zip(pairs, links, strict=True):
            for j, target in enumerate(targets):
                for f in forms(target):
                    self.occurrences[f] += 1
                for i, source in enumerate(sources):
                    for e, f in zip(forms(source), forms(target), strict=True):
                        self.source_links[e] += matrix[i, j]
                        self.target_links[f] += matrix[i, j]
                        self.together[e, f] += matrix[i, j]


def forms(word: str) -> list[Form]:
    """Return the whole word, then its prefixes (addition 2)."""
    return [(length, word[:length]) for length in PREFIXES]


def lift(source: str, target: str, counts: Counts, own: Counts) -> float:
    """Return how many times likelier `target` is as a translation of `source` than by chance.

    `own` holds the counts of the pair that is being aligned, which are left out (addition 3).
    """
    result = 1.0
    for e, f in zip(forms(source), forms(target), strict=True):
        together = counts.together[e, f] - own.together[e, f]
        source_links = counts.source_links[e] - own.source_links[e]
        chance = (counts.occurrences[f] - own.occurrences[f] + 1) / counts.target_words
        # This is Model 1's t(f | e). With few counts it stays close to chance.
        t = (together + SMOOTHING * chance) / (source_links + SMOOTHING)
        result *= (t / chance) ** PREFIX_WEIGHT
    return result * spelling_bonus(source, target)


def romanised(word: str) -> str:
    """Return the word in Latin letters, so that `Париж` can be compared with `Paris`."""
    return anyascii(word).lower()[:SPELLING_LETTERS]


def spelling_bonus(source: str, target: str) -> float:
    """Return 1 for two unlike words, and more for words that are spelt alike (addition 4)."""
    source, target = romanised(source), romanised(target)
    shared = LCSseq.similarity(source, target)  # the letters that both have, in the same order
    likeness = 2 * shared / (len(source) + len(target) + 2)  # the 2 makes short words less alike
    return float(SPELLING_BONUS ** max(0, (likeness - SPELLING_FROM) / (1 - SPELLING_FROM)))


def null_odds(target: str, counts: Counts, own: Counts) -> float:
    """Return the odds that `target` translates nothing. They are high if it seldom has a link."""
    f = forms(target)[0]
    links = counts.target_links[f] - own.target_links[f]
    occurrences = counts.occurrences[f] - own.occurrences[f]
    usual = np.clip(counts.all_links / counts.target_words, 0.01, 0.99)
    rate = np.clip((links + 2 * usual) / (occurrences + 2), 0.01, 0.99)
    return float(NULL_ODDS * ((1 - rate) / rate) / ((1 - usual) / usual))


def starting_jumps() -> Matrix:
    """Return the weights of the jumps from -FARTHEST to FARTHEST: +1 is a little the likeliest.

    Row 0 is for jumps from most words, and each of the other rows for one common word.
    """
    weights = np.exp(-0.2 * np.abs(np.arange(-FARTHEST, FARTHEST + 1) - 1))
    weights[0] = weights[-1] = 1  # each of these two stands for many jumps
    return np.tile(weights, (1 + COMMON_WORDS, 1))


def smoothed_jumps(jump_counts: Matrix) -> Matrix:
    """The M step for jumps: return each row's counts, with a few borrowed from all the rows."""
    overall = jump_counts.sum(axis=0) + 1
    return np.asarray(jump_counts + JUMP_SMOOTHING * overall / overall.sum())


def jump_kind(start: int, end: int) -> int:
    """Return the column that a jump between two places has in a table of jumps."""
    return min(max(end - start, -FARTHEST), FARTHEST) + FARTHEST


def forward_backward(moves: Matrix, lifts: Matrix, nulls: Matrix) -> tuple[Matrix, Matrix]:
    """Weigh every possible path through the source sentence, without listing the paths.

    `moves[k, i]` is the probability of a jump from place k to place i, and `lifts[i, j]` tells how
    well place i explains target word j. With odds `nulls[j]`, that word translates nothing and the
    path stays where it is. Returns the probability of each link (its *posterior*) as (places,
    target words), and how often each jump is expected, as (places, places).
    """
    places, words = lifts.shape
    # before[j, i]: the weight of all the paths that explain j words, and are then at place i.
    before = np.zeros((words + 1, places))
    before[0, 0] = 1
    for j in range(words):
        before[j + 1] = (before[j] @ moves) * lifts[:, j] + before[j] * nulls[j]
    # after[j, i]: the weight of all the ways to explain the rest of the words from there.
    after = np.ones((words + 1, places))
    for j in reversed(range(words)):
        after[j] = moves @ (lifts[:, j] * after[j + 1]) + after[j + 1] * nulls[j]
    # A step's probability is the weight of the paths that take it, over that of all the paths.
    posteriors, jumps = np.zeros((places, words)), np.zeros((places, places))
    for j in range(words):
        step = np.outer(before[j], lifts[:, j] * after[j + 1]) * moves / after[0, 0]
        posteriors[:, j] = step.sum(axis=0)
        jumps += step
    return posteriors, jumps


class Direction:
    """One of the two HMMs. It explains each pair's target words by its source words."""

    def __init__(self, pairs: Sequence[SentencePair], links: Sequence[Matrix]) -> None:
        common = Counter(word for sources, _ in pairs for word in sources).most_common(COMMON_WORDS)
        self.jump_rows = {word: row for row, (word, _) in enumerate(common, start=1)}
        self.jumps = starting_jumps()
        self.counts = Counts(pairs, links)

    def e_step(self, pair: SentencePair, own: Counts, earlier: Matrix) -> tuple[Matrix, Matrix]:
        """Return the posteriors as (source words, target words), and the pair's counts of jumps.

        `earlier` holds an earlier guess at this pair's links.
        """
        sources, targets = pair
        # Place 0 is before the source sentence, then come its words, and the last place is its end.
        places = len(sources) + 2
        rows = [0, *(self.jump_rows.get(source, 0) for source in sources)]
        moves = np.zeros((places, places))
        for start, row in enumerate(rows):
            kinds = [jump_kind(start, end) for end in range(1, places)]
            moves[start, 1:] = [self.jumps[row, kind] / kinds.count(kind) for kind in kinds]
            moves[start] /= moves[start].sum()

        # The target sentence gets an end too, which only the source sentence's end can explain.
        lifts = np.zeros((places, len(targets) + 1))
        lifts[-1, -1] = 1
        for i, source in enumerate(sources):
            for j, target in enumerate(targets):
                other_links = earlier[i].sum() - earlier[i, j]
                fertility = np.exp(-FERTILITY_COST * other_links)  # addition 5
                lifts[i + 1, j] = lift(source, target, self.counts, own) * fertility
        nulls = np.array([*(null_odds(target, self.counts, own) for target in targets), 0])

        posteriors, expected = forward_backward(moves, lifts, nulls)
        jump_counts = np.zeros_like(self.jumps)
        for start, row in enumerate(rows):
            for end in range(1, places):
                jump_counts[row, jump_kind(start, end)] += expected[start, end]
        return posteriors[1:-1, :-1], jump_counts


@dataclass(frozen=True)
class TwoWayHmm:
    """The trained model."""

    there: Direction  # explains the target words by the source words
    back: Direction  # explains the source words by the target words
    links: list[Matrix]  # for each training pair, the counts as (source words, target words)


def agreement(there: Matrix, back: Matrix) -> Matrix:
    """Return the count of each link: the product of its two posteriors (addition 1)."""
    counts = there * back.T
    counts[counts < SMALLEST_COUNT / sum(counts.shape)] = 0
    return counts


def train(pairs: Sequence[SentencePair], rounds: int = ROUNDS) -> TwoWayHmm:
    """Return the model after some rounds of EM on pairs of (source words, target words)."""
    swapped = [(targets, sources) for sources, targets in pairs]
    # Start with no links. Then only spelling and word order speak in the first round.
    links = [np.zeros((len(sources), len(targets))) for sources, targets in pairs]
    there, back = Direction(pairs, links), Direction(swapped, [each.T for each in links])
    for done in range(rounds):
        # E step: align each pair in both directions, and count what they agree on.
        jumps_there, jumps_back = np.zeros_like(there.jumps), np.zeros_like(back.jumps)
        for n, old in enumerate(links):
            one_way, jumps = there.e_step(pairs[n], Counts([pairs[n]], [old]), old)
            jumps_there += jumps
            other_way, jumps = back.e_step(swapped[n], Counts([swapped[n]], [old.T]), old.T)
            jumps_back += jumps
            links[n] = agreement(one_way, other_way)
        # M step: make new tables from those counts.
        there.counts = Counts(pairs, links)
        back.counts = Counts(swapped, [each.T for each in links])
        if done >= ROUNDS_BEFORE_JUMPS:
            there.jumps, back.jumps = smoothed_jumps(jumps_there), smoothed_jumps(jumps_back)
    return TwoWayHmm(there, back, links)


def align(model: TwoWayHmm, pair: SentencePair) -> tuple[Matrix, Matrix]:
    """Return both directions' posteriors for a new pair, each as (source words, target words)."""
    sources, targets = pair
    nothing = Counts([], [])  # training did not see this pair, so there is nothing to leave out
    guess = np.zeros((len(sources), len(targets)))
    for _ in range(2):  # the first pass gives the guess that fertility needs
        one_way, _ = model.there.e_step((sources, targets), nothing, guess)
        other_way, _ = model.back.e_step((targets, sources), nothing, guess.T)
        guess = agreement(one_way, other_way)
    return one_way, other_way.T
