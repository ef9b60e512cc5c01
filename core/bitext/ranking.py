"""Ranking a query's candidates, and splitting the gap between two of them into exact parts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import softmax

from ..errors import InputError
from .corpus.pairs import Side
from .decision import are_best
from .fast.arrays import Scores
from .models.base import Familiarity, RetrievalModel, Signal
from .tokens import Word, has_letters


class RankingOutcome(StrEnum):
    """How far the scores settle a query."""

    PICKED = "picked"
    TIE = "tie"
    NO_EVIDENCE = "no evidence"  # no word of the query is known, or stands in a candidate


class SentenceVerdict(StrEnum):
    """What became of one candidate."""

    BEST = "best score"
    TIED = "tied for best"
    OUTRANKED = "outranked"
    DROPPED = "dropped"  # it has no words, or a filter ruled it out


@dataclass(frozen=True)
class RankedSentence:
    """One candidate, with its score in parts."""

    index: int  # its place in the list that was given
    text: str
    parts: tuple[float, ...]  # each signal times its weight
    probability: float
    verdict: SentenceVerdict

    @property
    def score(self) -> float:
        """The sum of its parts."""
        return sum(self.parts)


@dataclass(frozen=True)
class SentenceRanking:
    """A query's candidates in order, and what the model knows of the query's words."""

    query: str
    words: tuple[Word, ...]
    familiarity: tuple[Familiarity, ...]  # of each word
    signals: tuple[Signal, ...]
    candidates: tuple[RankedSentence, ...]  # best first
    outcome: RankingOutcome

    @property
    def winner(self) -> RankedSentence:
        """The best candidate. In a tie, it is the first of the best."""
        return self.candidates[0]

    def candidate(self, index: int) -> RankedSentence:
        """The candidate that had this place in the list that was given."""
        return next(each for each in self.candidates if each.index == index)

    def rival(self, index: int) -> RankedSentence | None:
        """The best candidate other than this one."""
        return next((each for each in self.candidates if each.index != index), None)

    def margin(self, index: int) -> float | None:
        """A candidate's score minus its rival's."""
        rival = self.rival(index)
        return self.candidate(index).score - rival.score if rival else None


@dataclass(frozen=True)
class GapPart:
    """One bar of a waterfall: what a signal, or a query word, adds to a gap."""

    label: str
    value: float
    is_word: bool = False


@dataclass(frozen=True)
class ScoreGap:
    """One candidate's score minus another's. Each of the two splits sums to `total`."""

    total: float
    by_signal: tuple[GapPart, ...]
    by_word: tuple[GapPart, ...]  # the query's words, then the signals that no one word owns


def rank(
    model: RetrievalModel, query: str, candidates: Sequence[str], dropped: Collection[int] = ()
) -> SentenceRanking:
    """Score `candidates` for `query`. Those at the places in `dropped` cannot win."""
    if not has_letters(query):
        raise InputError(f"The query has no words. Type a {model.corpus.languages[0]} sentence.")
    live = np.array([has_letters(c) and i not in dropped for i, c in enumerate(candidates)])
    if not live.any():
        raise InputError("There is no candidate with words in it. Give one sentence a line.")
    parts = model.measure([query], candidates)[0] * np.array(model.weights)
    scores = np.where(live, parts.sum(axis=1), -np.inf)
    outcome, probabilities = decide(model, query, candidates, scores)
    ranked = [
        RankedSentence(i, candidates[i], tuple(parts[i].tolist()), float(probabilities[i]), verdict)
        for i, verdict in ordered(scores)
    ]
    words = tuple(model.scorer.words(query, Side.QUERY))
    familiarity = tuple(model.scorer.familiarity(word, Side.QUERY) for word in words)
    return SentenceRanking(query, words, familiarity, model.signals, tuple(ranked), outcome)


def decide(
    model: RetrievalModel, query: str, candidates: Sequence[str], scores: Scores
) -> tuple[RankingOutcome, Scores]:
    """How far the scores settle a query, and each candidate's calibrated probability."""
    live = np.isfinite(scores)
    if not live.any():
        return RankingOutcome.NO_EVIDENCE, np.zeros(len(scores))
    if not _has_evidence(model, query, candidates):
        return RankingOutcome.NO_EVIDENCE, live / live.sum()
    probabilities = softmax(model.sharpness * scores)
    if np.count_nonzero(are_best(scores)) > 1:
        return RankingOutcome.TIE, probabilities
    return RankingOutcome.PICKED, probabilities


def ordered(scores: Scores) -> list[tuple[int, SentenceVerdict]]:
    """The candidates' places, best first. Those tied for best keep the order they came in."""
    best = are_best(scores)
    top = SentenceVerdict.BEST if best.sum() == 1 else SentenceVerdict.TIED
    verdicts = [SentenceVerdict.OUTRANKED] * len(scores)
    for place in np.flatnonzero(~np.isfinite(scores)):
        verdicts[place] = SentenceVerdict.DROPPED
    for place in np.flatnonzero(best):
        verdicts[place] = top
    order = np.argsort(np.where(best, -np.inf, -scores), kind="stable").tolist()
    return [(place, verdicts[place]) for place in order]


def gap(model: RetrievalModel, ranking: SentenceRanking, first: int, second: int) -> ScoreGap:
    """Why the candidate at place `first` scores more, or less, than the one at `second`."""
    one, other = ranking.candidate(first), ranking.candidate(second)
    terms, other_terms = (model.scorer.by_word(ranking.query, each.text) for each in (one, other))
    by_signal, of_sentence = [], []
    of_words = np.zeros(len(ranking.words))
    for k, signal in enumerate(model.signals):
        part = GapPart(signal.title, one.parts[k] - other.parts[k])
        by_signal.append(part)
        if signal.key in terms:
            of_words += model.weights[k] * (terms[signal.key] - other_terms[signal.key])
        else:
            of_sentence.append(part)
    by_word = []
    if terms:
        for word, value in zip(ranking.words, of_words.tolist(), strict=True):
            by_word.append(GapPart(word.text, value, is_word=True))
    return ScoreGap(one.score - other.score, tuple(by_signal), (*by_word, *of_sentence))


def _has_evidence(model: RetrievalModel, query: str, candidates: Sequence[str]) -> bool:
    """Whether a word of the query is known, or stands in a candidate as a name does."""
    scorer = model.scorer
    words = scorer.content_words(query, Side.QUERY)
    if scorer.knows_any(words, Side.QUERY):
        return True
    keys = {word.key for word in words}
    for text in candidates:
        may_have_one = any(word.text.lower() in text.lower() for word in words)  # a quick test
        if may_have_one and any(word.key in keys for word in scorer.words(text, Side.QUERY)):
            return True
    return False
