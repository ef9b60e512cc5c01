"""Choosing an answer from executed programs.

A single model answers by the paper's rule (Amini et al., 2019): of the programs whose value is
within the tolerance of an option, it prefers those that match few options and match closely.

`combined` scores each program by a weighted sum of its signals, and a softmax turns the scores
into shares. An answer's weight is the sum of the shares that lead to it.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...storage import store
from ..options import TOLERANCE, Option
from ..solution import ProgramModel
from ..text import Reading
from .pool import PooledProgram
from .signals import GROUPS, NAMES, signals

Array = NDArray[Any]

SIMILARITY_SCALE = 20  # puts a neighbour's similarity on the scale of a log probability
LOOSE_PENALTY = 3  # what a match at the edge of the tolerance costs, on that scale
_GROUP_STARTS = np.cumsum([0, *map(len, GROUPS.values())])[:-1]


@dataclass(frozen=True)
class ProgramRanking:
    """How a model ranks the executed programs, and the answer that follows from it."""

    scores: NDArray[np.float64]  # of the entries, all of which have a value
    shares: NDArray[np.float64]
    chosen: int | None  # None when the option is a blind guess
    option: Option | None
    confidence: float
    parts: Sequence[Mapping[str, float]] = ()  # of each score, by group of signals


def outcome(entry: PooledProgram) -> Hashable:
    """The answer that a program leads to: its nearest option, or else its value."""
    return entry.match.option.letter if entry.match else f"{float(entry.value or 0):.9g}"


def fallback(options: Sequence[Option]) -> Option | None:
    """The guess when there is nothing to go by."""
    if not options:
        return None
    return next((option for option in options if option.is_none_of_these), options[0])


def score_scale(model: str) -> int:
    """What a model's scores are multiplied by, to put them on the scale of a log probability."""
    return SIMILARITY_SCALE if model == ProgramModel.NEIGHBOURS else 1


def match_cost(matches: Array, error: Array) -> Array:
    """What the paper's rule takes off the score of each program that is within the tolerance.

    `matches` is how many options the program's value matches, and `error` is its relative distance
    from the nearest one. The program with the best score after this cost gives the answer.
    """
    return np.asarray(np.log(matches) + LOOSE_PENALTY * np.sqrt(100 * error))


def best_programs(log_scores: Array, errors: Array, matches: Array, *, tolerance: float) -> Array:
    """The paper's rule, on arrays of (problems, programs). Returns each problem's winning place.

    A program without a value has an infinite error.
    """
    # Of the programs within the tolerance of an option, the best after `match_cost` wins.
    is_near = errors <= tolerance
    costs = match_cost(matches.clip(1), np.where(is_near, errors, 0))
    best = np.where(is_near, log_scores - costs, -np.inf).argmax(axis=1)
    # If none is so near, the first that has a value does.
    first = np.isfinite(errors).argmax(axis=1)
    return np.asarray(np.where(is_near.any(axis=1), best, first))


def by_rule(
    entries: Sequence[PooledProgram], model: ProgramModel, options: Sequence[Option]
) -> ProgramRanking:
    """Choose among one model's programs by the paper's rule. If none is close, the first wins."""
    scale = score_scale(model)
    scores = np.array([entry.proposals[model][0].score for entry in entries])
    errors = np.array([[entry.match.error if entry.match else np.inf for entry in entries]])
    matches = np.array([[entry.match.matches if entry.match else 0 for entry in entries]])
    chosen = int(best_programs(scale * scores[None], errors, matches, tolerance=TOLERANCE)[0])
    shares, match = _softmax(scale * scores), entries[chosen].match
    confidence = shares[[outcome(e) == outcome(entries[chosen]) for e in entries]].sum()
    return ProgramRanking(
        scores, shares, chosen, match.option if match else fallback(options), confidence
    )


def setting(neighbours: bool, options: bool) -> str:
    """The ranker has a set of weights for each kind of evidence that may be at hand."""
    word = {True: "with", False: "without"}
    return f"{word[neighbours]} neighbours, {word[options]} options"


@dataclass(frozen=True, eq=False)
class Ranker:
    """The learnt weights of `combined`: one for each signal, in each setting."""

    weights: Mapping[str, NDArray[np.float64]]  # by setting, in the order of NAMES

    @classmethod
    def unpack(cls, artefact: store.Artefact) -> "Ranker":
        """The reverse of `pack`."""
        saved = artefact.json("weights.json")
        return cls({key: np.array([saved[key][name] for name in NAMES]) for key in saved})

    def pack(self) -> dict[str, bytes]:
        """The weights as a file, by its name."""
        named = {
            k: dict(zip(NAMES, w.round(5).tolist(), strict=True)) for k, w in self.weights.items()
        }
        return {"weights.json": store.pack_json(named)}

    def rank(
        self, entries: Sequence[PooledProgram], reading: Reading, options: Sequence[Option]
    ) -> ProgramRanking:
        """Score the executed programs, and pick the answer with the largest total share."""
        usable = options if entries[0].match else ()
        neighbours = any(ProgramModel.NEIGHBOURS in entry.proposals for entry in entries)
        # 1. A score is a weighted sum of signals. Each option has a row too, for a guess at it.
        terms = signals(entries, reading, usable) * self.weights[setting(neighbours, bool(usable))]
        scores = terms.sum(axis=1)
        shares = _softmax(scores)
        # 2. Add up the shares that lead to each answer.
        outcomes = [*map(outcome, entries), *(option.letter for option in usable)]
        totals: dict[Hashable, float] = defaultdict(float)
        for answer, share in zip(outcomes, shares.tolist(), strict=True):
            totals[answer] += share
        # 3. The heaviest answer wins, and the best program that leads to it is the chosen one.
        best = max(totals, key=totals.__getitem__)
        behind = [i for i in range(len(entries)) if outcomes[i] == best]
        chosen = max(behind, key=scores.__getitem__, default=None)
        option = next((o for o in usable if o.letter == best), fallback(options))
        # The last group is that of guesses, which is zero for every program.
        grouped = np.add.reduceat(terms[: len(entries)], _GROUP_STARTS, axis=1)[:, :-1]
        parts = [dict(zip(GROUPS, row, strict=False)) for row in grouped.tolist()]
        return ProgramRanking(scores, shares, chosen, option, totals[best], parts)


def _softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    weights: NDArray[np.float64] = np.exp(scores - scores.max())
    return weights / float(weights.sum())
