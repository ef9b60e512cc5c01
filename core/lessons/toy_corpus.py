"""A corpus small enough to follow by hand, and one round of EM on it with every number kept."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..bitext import hmm, ibm1
from ..bitext.ibm1 import NULL, SentencePair, WordPairs
from ..bitext.models.classic import FLOOR
from ..bitext.spelling import Spelling
from ..bitext.tokens import folded_words
from ..errors import InputError

MOST_PAIRS = 6
MOST_WORDS = 6  # in a sentence
MOST_CHARACTERS = 600


@dataclass(frozen=True)
class WorkedRound:
    """One round of EM for t(target | source)."""

    before: WordPairs  # the table that the E step starts from
    counts: WordPairs  # what the E step gives
    after: WordPairs  # what the M step makes of the counts


@dataclass(frozen=True)
class WorkedScore:
    """How well one candidate explains a query."""

    candidate: Sequence[str]
    terms: list[list[float]]  # for each query word: its t with NULL and with each candidate word

    @property
    def probabilities(self) -> list[float]:
        """The probability that the candidate gives each word of the query."""
        return [sum(row) / len(row) for row in self.terms]

    @property
    def logarithms(self) -> list[float]:
        """The natural logarithm of each probability. That of 0 is very low, but finite."""
        return [math.log(probability + float(FLOOR)) for probability in self.probabilities]

    @property
    def score(self) -> float:
        """The mean of the logarithms: the forward signal."""
        return sum(self.logarithms) / len(self.terms)


def read_query(text: str) -> list[str]:
    """The words of a short sentence. Raises `InputError` if it has none, or too many."""
    words = _words(text)
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputError(f"Type 1 to {MOST_WORDS} words. There are {len(words)}.")
    return words


def read_pairs(text: str) -> list[SentencePair]:
    """The pairs of a text with `Nahuatl = Spanish` on each line, as (Spanish, Nahuatl) words.

    Spanish comes first because it is the source. Raises `InputError` for a line of another form.
    """
    pairs: list[SentencePair] = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        sides = [_words(side) for side in line.split("=" if "=" in line else "\t")]
        if len(sides) != 2 or not all(sides):
            raise InputError(
                f"Line {number} needs a sentence, one = sign, and then its translation, as in "
                "“in atl = el agua”."
            )
        if max(map(len, sides)) > MOST_WORDS:
            raise InputError(f"Line {number} is too long. Use up to {MOST_WORDS} words a side.")
        pairs.append((sides[1], sides[0]))
    if not 1 <= len(pairs) <= MOST_PAIRS:
        raise InputError(
            f"Write 1 to {MOST_PAIRS} pairs, one on each line. There are {len(pairs)}."
        )
    return pairs


def source_words(pairs: Sequence[SentencePair]) -> list[str]:
    """The different source words, in the order in which they appear."""
    return list(dict.fromkeys(word for sources, _ in pairs for word in sources))


def swapped(pairs: Sequence[SentencePair]) -> list[SentencePair]:
    """The pairs for the other direction."""
    return [(targets, sources) for sources, targets in pairs]


def neighbours(pairs: Sequence[SentencePair], source: str) -> Counter[str]:
    """How often each target word stands in a pair with one source word."""
    return Counter(word for sources, targets in pairs if source in sources for word in targets)


def worked_round(pairs: Sequence[SentencePair], number: int) -> WorkedRound:
    """The round with this number, counted from 1."""
    before = ibm1.train(pairs, number - 1)
    counts = ibm1.e_step(pairs, before)
    return WorkedRound(before, counts, ibm1.m_step(counts))


def shares(pair: SentencePair, t: WordPairs) -> list[list[float]]:
    """The E step in one pair: for each target word, the shares of NULL and of each source word."""
    sources, targets = pair
    rows = []
    for target in targets:
        weights = [t[source, target] for source in [NULL, *sources]]
        rows.append([weight / sum(weights) for weight in weights])
    return rows


def shares_of(pairs: Sequence[SentencePair], t: WordPairs, source: str) -> dict[str, list[float]]:
    """For each target word, all the shares of it that one source word gets in an E step."""
    found: dict[str, list[float]] = {}
    for pair in pairs:
        sources, targets = pair
        for target, row in zip(targets, shares(pair, t), strict=True):
            for word, share in zip([NULL, *sources], row, strict=True):
                if word == source:
                    found.setdefault(target, []).append(share)
    return found


def worked_score(t: WordPairs, candidate: Sequence[str], query: Sequence[str]) -> WorkedScore:
    """The score that a table gives a candidate for a query, with every number kept."""
    terms = [[t.get((source, word), 0.0) for source in [NULL, *candidate]] for word in query]
    return WorkedScore(candidate, terms)


def translations(t: WordPairs, source: str) -> dict[str, float]:
    """One source word's row of a table, the likeliest translation first."""
    row = {target: p for (word, target), p in t.items() if word == source}
    return dict(sorted(row.items(), key=lambda entry: -entry[1]))


def history(pairs: Sequence[SentencePair], source: str, rounds: int) -> dict[str, list[float]]:
    """Each translation of a source word, with its probability at the start and after each round."""
    tables = [ibm1.train(pairs, done) for done in range(rounds + 1)]
    return {
        target: [t[source, target] for t in tables] for target in translations(tables[-1], source)
    }


def last_links(
    pairs: Sequence[SentencePair], rounds: int, *, with_order: bool
) -> list[list[float]]:
    """How likely each link of the last pair is, as (target words, source words).

    With `with_order` the HMM aligns the pair, and otherwise IBM Model 1 does.
    """
    if with_order:
        return list(hmm.train(pairs).links[-1].T.tolist())
    return [row[1:] for row in shares(pairs[-1], ibm1.train(pairs, rounds))]


def _words(sentence: str) -> list[str]:
    """In lower case, with their accents and without punctuation."""
    words = folded_words(sentence, Spelling.ACCENTS)
    return [word.key for word in words if not word.is_punctuation]
