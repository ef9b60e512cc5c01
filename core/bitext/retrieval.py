"""Answering many queries at once, in memory that does not grow with their number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..progress import Progress, silent
from .corpus.pairs import Side
from .decision import winners
from .fast.arrays import Scores, batches
from .models.base import RetrievalModel
from .ranking import RankingOutcome, decide
from .tokens import has_letters

_BATCH = 1_000  # queries, and candidates, that are compared at once
_POOL_SCORES = 20_000_000  # that are held at once
_MOST_LINES = 20  # that a message lists


@dataclass(frozen=True)
class Pick:
    """The candidate that won for one query."""

    index: int
    confidence: float
    outcome: RankingOutcome


def retrieve(
    model: RetrievalModel,
    queries: Sequence[str],
    candidates: Sequence[Sequence[str]],
    progress: Progress = silent,
) -> list[Pick]:
    """The best of each query's own candidates. A candidate without words never wins."""
    picks = []
    for batch, places in _sharing_candidates(candidates):
        progress("Ranking candidates", batch.start, len(queries))
        texts = list(places)
        scores = _masked(model.score(model.measure(queries[batch], texts)), texts)
        for query, own, row in zip(queries[batch], candidates[batch], scores, strict=True):
            picks.append(_pick(model, query, own, row[[places[text] for text in own]]))
    return picks


def retrieve_from_pool(
    model: RetrievalModel, queries: Sequence[str], pool: Sequence[str], progress: Progress = silent
) -> list[Pick]:
    """The best sentence of one shared pool, for each query on its own."""
    scorer, picks = model.scorer, []
    parts = [scorer.read(pool[part], Side.CANDIDATE) for part in batches(len(pool), _BATCH)]
    queries_at_once = max(1, min(_BATCH, _POOL_SCORES // len(pool)))
    for span in batches(len(queries), queries_at_once):
        progress("Ranking the pool", span.start, len(queries))
        batch = queries[span]
        read = scorer.read(batch, Side.QUERY)
        scores = _masked(np.hstack([model.score(scorer.compare(read, p)) for p in parts]), pool)
        picks += [_pick(model, query, pool, row) for query, row in zip(batch, scores, strict=True)]
    return picks


def check_answerable(
    file: str, queries: Sequence[str], candidates: Iterable[Sequence[str]]
) -> None:
    """Raise `InputError` unless some query has words, and so has one of its candidates."""
    if not any(map(has_letters, queries)):
        raise InputError(f"No query in {file} has any words.")
    for query, own in zip(queries, candidates, strict=True):
        if has_letters(query) and any(map(has_letters, own)):
            return
    raise InputError(f"No query in {file} has a candidate with words in it.")


def doubts(file: str, lines: Sequence[int], picks: Sequence[Pick]) -> Iterator[str]:
    """Which of a file's picks are guesses, and why."""
    reasons = {
        RankingOutcome.TIE: "a tie, so the first of the best is given",
        RankingOutcome.NO_EVIDENCE: (
            "no evidence (no known word, or no candidate), so the pick is a guess"
        ),
    }
    for outcome, reason in reasons.items():
        found = [str(n) for n, pick in zip(lines, picks, strict=True) if pick.outcome is outcome]
        listed = ", ".join(found[:_MOST_LINES])
        if len(found) > _MOST_LINES:
            listed += f" and {len(found) - _MOST_LINES:,} more"
        if found:
            yield f"{file}, line {listed}: {reason}."


def _sharing_candidates(
    candidates: Sequence[Sequence[str]],
) -> Iterator[tuple[slice, dict[str, int]]]:
    """Runs of queries, each with its distinct candidates numbered. Benchmarks reuse sentences."""
    start, places = 0, dict[str, int]()
    for stop, own in enumerate(candidates, start=1):
        for text in own:
            places.setdefault(text, len(places))
        if len(places) > _BATCH or stop - start == _BATCH or stop == len(candidates):
            yield slice(start, stop), places
            start, places = stop, {}


def _masked(scores: Scores, texts: Sequence[str]) -> Scores:
    return np.where([has_letters(text) for text in texts], scores, -np.inf)


def _pick(model: RetrievalModel, query: str, candidates: Sequence[str], scores: Scores) -> Pick:
    outcome, probabilities = decide(model, query, candidates, scores)
    index = int(winners(scores))
    return Pick(index, float(probabilities[index]), outcome)
