"""Retrieval: why each wrong answer won, the slices, a case's working, and other signal weights."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...inspection.cases import (
    NO_WORKING,
    Cases,
    Cause,
    Facet,
    banded,
    candidates_of,
    check_current,
    in_run_order,
    tabulate,
)
from ...inspection.rules import Judgement, RuleReplay, at
from ...inspection.settings import DecisionRule, SignalWeight, WeightsSetting
from ...inspection.working import CandidateRow, Working
from ...storage.runs import Run
from ..datasets.benchmarks import CHOICES, Benchmark
from ..decision import rivals_ahead, winners
from ..models import kinds
from ..models.base import Signal
from ..ranking import RankingOutcome, SentenceVerdict
from ..tokens import plain_tokens
from .recorded import RecordedSignals

UNKNOWN_WORDS = Cause(
    "no-known-words",
    "No known words",
    "The model knows no word of the query, and finds none of them in a candidate.",
)
TIED = Cause("tie", "A tie", "The right sentence shares the best score with another.")
LENGTH = Facet(
    "length",
    "Query length",
    "Words in the query.",
    ("1 word", "2 to 3 words", "4 to 7 words", "8 to 15 words", "16 or more"),
)
UNSEEN = Facet(
    "unseen",
    "Unseen words",
    "The share of the query's words that the model never met in training.",
    ("none", "up to a quarter", "up to half", "over half", "all"),
)
FACETS = (
    LENGTH,
    UNSEEN,
    Facet("document", "Source document", "The work that the pair comes from."),
    Facet("dialect", "Dialect", "The variety of the query's language."),
)


def signals_of(run: Run) -> tuple[Signal, ...]:
    """The signals that a run recorded. Those of no known kind of model are titled by their keys."""
    keys = list(run.manifest.settings.get("weights", ()))
    for kind in kinds.REGISTRY:
        signals = kinds.get(kind).signals
        if [signal.key for signal in signals] == keys:
            return signals
    return tuple(Signal(key, key, "") for key in keys)


def examine(run: Run, task: Benchmark) -> Cases:
    """Join a run to its benchmark's text, and find the cause of each wrong answer."""
    items, signals = run.items, signals_of(run)
    check_current(run, "pairs", task.corpus.fingerprint)
    places = in_run_order(run, {str(i): i for i in range(len(task.corpus))})
    pairs = [task.corpus.pairs[place] for place in places]
    replay = WeightReplay(run, task) if signals and len(run.candidates) else None
    causes = (UNKNOWN_WORDS, TIED, *map(_outranked, signals)) if replay else (NO_WORKING,)
    found = replay.diagnose(run) if replay else np.zeros(len(items), int)
    predictions = {
        id: _sentence(task, label)
        for id, label in zip(items["id"], items["prediction"], strict=True)
    }
    columns = {
        "text": [pair.query for pair in pairs],
        "answer": [pair.translation for pair in pairs],
        "prediction": predictions.values(),
        "cause": np.where(items["correct"], "", np.array([c.key for c in causes])[found]).tolist(),
        "length": banded((len(plain_tokens(p.query)) for p in pairs), (1, 3, 7, 15), LENGTH),
        "unseen": banded(items.get("unseen", ()), (0, 0.25, 0.5, 0.9999), UNSEEN),
        "document": [pair.document for pair in pairs],
        "dialect": [pair.dialect for pair in pairs],
    }

    def explain(id: str) -> Working:
        return _working(run, task, int(id), predictions[id])

    table, facets = tabulate(run, columns, FACETS)
    return Cases(run, table, causes, facets, explain, replay, task.corpus.languages[0])


class WeightReplay(RuleReplay):
    """Judges a recorded run again under other signal weights, without the model."""

    def __init__(self, run: Run, task: Benchmark) -> None:
        record = RecordedSignals(run)
        self._record = record
        grid, rows = record.grid, run.candidates
        weights = run.manifest.settings["weights"]
        each = (SignalWeight(s.key, s.title, s.meaning, weights[s.key]) for s in signals_of(run))
        title = "A candidate's score is the sum of its signals, each times its weight."
        self.settings = [WeightsSetting("weights", title, tuple(each))]
        self.depth = min(CHOICES, task.options.shape[1])
        self._signals, self._right = record.signals, record.answers
        self._tied = at(grid.of(rows["verdict"] == SentenceVerdict.TIED, False), self._right)
        self._sentences = np.array(task.sentences, object)[record.places]
        self._was_right = run.items["correct"].to_numpy(bool)
        # Beyond the first few, a list has gaps, and only the record knows the right one's rank.
        self._rank = at(grid.of(rows["rank"], 0), self._right)
        self._winner, self._ahead = self._ranked(self.recorded)
        self.limits = "Signals are recorded to three decimals, so a very close call may differ."
        if task.options.shape[1] > CHOICES:
            self.limits += (
                f" Of {task.options.shape[1]:,} candidates the run keeps the first {CHOICES} and "
                "the right one. Under other weights one that was not kept could win, so the "
                "accuracy is an upper bound, and a case that seems fixed may not be."
            )

    def judge(self, rule: DecisionRule) -> Judgement:
        """Each case's winner under the rule's weights, and whether that is right."""
        winner, ahead = self._ranked(rule)
        same = (winner == self._winner) & (ahead == self._ahead)  # then the record knows best
        correct = np.where(same, self._was_right, ahead == 0)
        ahead = np.where(correct, 0, np.where(same, self._rank, ahead).clip(1))
        reachable = ahead[:, None] < np.arange(1, self.depth + 1)
        ks = tuple(str(k + 1) for k in range(self.depth))
        prediction = at(self._sentences, np.where(same, 0, winner))
        return Judgement(rule, prediction, ks, np.tile(correct[:, None], self.depth), reachable)

    def diagnose(self, run: Run) -> NDArray[np.intp]:
        """(cases,) 0 for no known words, 1 for a tie, else 2 + the signal that cost the most."""
        weights = np.array(self.recorded["weights"])
        lead = (self._signals[:, 0] - at(self._signals, self._right)) * weights
        blind = run.items["outcome"].to_numpy() == RankingOutcome.NO_EVIDENCE
        return np.select([blind, self._tied], [0, 1], 2 + lead.argmax(axis=1))

    def _ranked(self, rule: DecisionRule) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each case's winner, and how many rivals score at least as well as its right one."""
        scores = self._record.scores(rule["weights"])
        return winners(scores), rivals_ahead(scores, self._right)


def _outranked(signal: Signal) -> Cause:
    return Cause(
        f"outranked-{signal.key}",
        f"Outranked: {signal.title.lower()}",
        f"A wrong sentence scored higher, and gained most on the signal “{signal.title}”. "
        f"{signal.meaning}".strip(),
    )


def _sentence(task: Benchmark, label: str) -> str:
    if label.isdecimal() and int(label) < len(task.sentences):
        return task.sentences[int(label)]
    return label or "none"


def _working(run: Run, task: Benchmark, place: int, prediction: str) -> Working:
    pair, signals, rows = task.corpus.pairs[place], signals_of(run), candidates_of(run, str(place))
    weights = run.manifest.settings.get("weights", {})

    def parts(row: Mapping[str, Any]) -> Sequence[float]:
        return [row[key] * weight for key, weight in weights.items()]

    offered = task.options[place].tolist()
    if len(offered) > len(ascii_lowercase):
        # A pool is in the order of its queries, which would put the first cases' answers first.
        offered = sorted((int(row["label"]) for row in rows), key=task.sentences.__getitem__)
    right = next((row for row in rows if row["correct"]), None)
    detail = ""
    if right and right["verdict"] == SentenceVerdict.OUTRANKED:
        lead = np.subtract(parts(rows[0]), parts(right))
        detail = (
            f"The right sentence is number {right['rank'] + 1}, {lead.sum():.2f} behind; "
            f"“{signals[lead.argmax()].title}” alone costs it {lead.max():.2f}."
        )
    return Working(
        pair.query,
        pair.translation,
        prediction,
        options=tuple(
            f"{letter}) {task.sentences[each]}"
            for letter, each in zip(ascii_lowercase, offered, strict=False)
        ),
        detail=detail,
        header=(task.corpus.languages[1], "Score", *(signal.title for signal in signals)),
        rows=tuple(
            CandidateRow(
                row["rank"],
                (
                    _sentence(task, row["label"]),
                    *(f"{x:z.2f}" for x in (row["score"], *parts(row))),
                ),
                row["rank"] == 0,
                row["correct"],
            )
            for row in rows
        ),
        legend="Best first. A score is the sum of the weighted signals after it.",
    )
