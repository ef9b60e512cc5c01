"""The ranked candidates of an outside retrieval model: the first wins, and a tie is never right.

If the file splits each score into parts, in columns named `signal_NAME`, a wrong answer is blamed
on the signal that gave it the largest lead, and the signals can be weighted anew.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...inspection.cases import Cases, Cause, candidates_of
from ...inspection.marking import AnswerKey
from ...inspection.outside.prose import ProseAnswer, marked_answer
from ...inspection.outside.readers import CandidateReader, Submission, WorkedItem, mark_texts
from ...inspection.rules import CandidateGrid, Judgement, RuleReplay, at, first_ks
from ...inspection.settings import DecisionRule, SignalWeight, WeightsSetting, beams_setting
from ...inspection.working import CandidateRow, Working
from ...storage.runs import Run
from ..datasets.benchmarks import Benchmark
from ..decision import TIE, rivals_ahead, winners
from ..models.base import Signal
from ..ranking import RankingOutcome, SentenceVerdict
from . import causes, marking

SIGNAL = "signal_"  # begins the name of a column that holds one part of the score

UNRANKED = Cause(
    "not-proposed",
    "Not among the candidates",
    "The right sentence is not among those that the model ranked.",
)
OUTRANKED = Cause(
    "outranked", "Outranked", "The model ranked the right sentence, but put a wrong one first."
)


class RankingReader(CandidateReader):
    """Reads rankings on one benchmark. A candidate is written as a prediction is."""

    noun = "candidate"
    forms = "a candidate's number (from 0) or its text"
    candidate_columns = ("parts",)  # the values of the `signal_` columns

    def __init__(self, task: Benchmark) -> None:
        self._task = task

    @cached_property
    def _key(self) -> AnswerKey:
        return marking.answer_key(self._task)

    def reads_column(self, name: str) -> bool:
        return name == "outcome" or name.startswith(SIGNAL)

    def options(self, id: str) -> Sequence[str]:
        return [self._task.sentences[place] for place in self._task.options[int(id)]]

    def answer_in(self, id: str, output: str) -> ProseAnswer:
        """A sentence may have a number in it, so the last number is no answer here."""
        return marked_answer(output) or ProseAnswer(output, "all of it")

    def work_out(self, submission: Submission, rule: DecisionRule) -> WorkedItem:
        id, written = submission.id, submission.candidates
        signals = [name for name in submission.cells if name.startswith(SIGNAL)]
        worked = WorkedItem()
        worked.columns = {
            "outcome": submission.cells.get("outcome", ""),
            "signals": " ".join(name.removeprefix(SIGNAL) for name in signals),
        }
        marks = mark_texts(self._key, [id for _ in written], [each.text for each in written])
        known = {rank: mark for rank, mark in enumerate(marks) if mark}
        for rank in sorted(set(range(len(written))) - set(known)):
            worked.errors[rank] = "It is not the number or the text of a candidate of this query."
        if not known:
            return worked

        first = min(known)
        best = [
            rank
            for rank, mark in known.items()
            if rank == first
            or (abs(written[rank].score - written[first].score) <= TIE and mark != known[first])
        ]
        on_top = SentenceVerdict.BEST if len(best) == 1 else SentenceVerdict.TIED
        for rank, mark in known.items():
            verdict = on_top if rank in best else SentenceVerdict.OUTRANKED
            parts = [_number(written[rank].row[name]) for name in signals]
            score = written[rank].score
            worked.rows.append((id, rank, mark.label, score, verdict.value, mark.correct, parts))
        worked.prediction = replace(known[first], correct=known[first].correct and len(best) == 1)
        return worked

    def examine(self, run: Run) -> Cases:
        cases = causes.examine(replace(run, candidates=run.candidates.head(0)), self._task)
        keys = max(run.items["signals"], key=len).split()
        weighted = replace(run.manifest, settings={"weights": dict.fromkeys(keys, 1.0)})
        signals = causes.signals_of(replace(run, manifest=weighted))
        replay = RankingReplay(run, self._task, signals)
        outranked = [_outranked_by(signal) for signal in signals] or [OUTRANKED]
        is_blind = run.items["outcome"].to_numpy() == RankingOutcome.NO_EVIDENCE
        found = np.select(
            [run.items["correct"].to_numpy(bool), is_blind, ~replay.is_ranked, replay.is_tied],
            ["", causes.UNKNOWN_WORDS.key, UNRANKED.key, causes.TIED.key],
            np.array([cause.key for cause in outranked])[replay.costliest_signals()],
        )
        first = (causes.UNKNOWN_WORDS,) if is_blind.any() else ()

        def explain(id: str) -> Working:
            return self._working(cases.explain(id), run, id, signals)

        return replace(
            cases,
            table=cases.table.assign(cause=found.tolist()),
            causes=(*first, UNRANKED, causes.TIED, *outranked),
            explain=explain,
            replay=replay,
        )

    def _working(self, bare: Working, run: Run, id: str, signals: Sequence[Signal]) -> Working:
        rows = candidates_of(run, id)
        listed = []
        for row in rows:
            figures = ["" if math.isnan(x) else f"{x:z.4g}" for x in (row["score"], *row["parts"])]
            cells = self._task.sentences[int(row["label"])], *figures, row["verdict"]
            listed.append(CandidateRow(row["rank"], cells, row is rows[0], row["correct"]))
        right = next((row for row in listed if row.right), None)
        detail = ""
        if right and not right.chosen:
            detail = f"The right sentence is number {right.rank + 1}."
        options = bare.options
        if not options:  # of a whole pool, those that the model ranked
            options = tuple(sorted({row.cells[0] for row in listed}))
        titles = [signal.title for signal in signals]
        return replace(
            bare,
            options=options,
            detail=detail,
            header=(self._task.corpus.languages[1], "Score", *titles, "Verdict"),
            rows=tuple(listed),
            legend="The model's candidates, best first. The first is its answer.",
        )

    def export(self, run: Run) -> pd.DataFrame:
        rows, options = run.candidates, self._task.options
        numbers = [
            np.flatnonzero(options[int(id)] == int(label))[0]
            for id, label in zip(rows["id"], rows["label"], strict=True)
        ]
        # Scores were recorded with three decimals, which must neither make a tie nor break one.
        scores = rows["score"].astype(float).round(3)
        best = scores.groupby(rows["id"]).transform("max")
        is_best = rows["verdict"].isin([SentenceVerdict.BEST, SentenceVerdict.TIED])
        table = pd.DataFrame({self.noun: pd.array(numbers, "Int64")}, index=rows.index)
        table["score"] = best.where(is_best, np.minimum(scores, best - 10 * TIE)).round(4)
        for key, weight in run.manifest.settings["weights"].items():
            table[SIGNAL + key] = (rows[key].astype(float) * weight).round(7)
        table["outcome"] = rows["id"].map(run.items.set_index("id")["outcome"])
        return table


class RankingReplay(RuleReplay):
    """An outside ranking, with the settings `beams` and, if it has signals, `weights`."""

    limits = (
        "The first candidate wins however many are considered, so the best reachable at k is the "
        "recall at k. A sentence that the model did not rank cannot win under any weights."
    )

    def __init__(self, run: Run, task: Benchmark, signals: Sequence[Signal]) -> None:
        grid, rows = CandidateGrid(run), run.candidates
        self._is_listed = grid.of(np.ones(len(rows), bool), False)  # (queries, places)
        is_right = grid.of(rows["correct"], False)
        self._right, self._first = is_right.argmax(axis=1), self._is_listed.argmax(axis=1)
        self.is_ranked = is_right.any(axis=1)
        self.is_tied = at(grid.of(rows["verdict"] == SentenceVerdict.TIED, False), self._right)
        self._was_right = run.items["correct"].to_numpy(bool)
        self._parts = grid.of(np.nan_to_num(np.array(rows["parts"].tolist(), float)), 0.0)
        sentences = np.array(task.sentences, object)[rows["label"].astype(int)]
        self._sentences = grid.of(sentences, "none")
        self._ks = first_ks(is_right.shape[1])
        self.settings = [beams_setting(self._ks)]
        if signals:
            weights = tuple(SignalWeight(s.key, s.title, s.meaning, 1.0) for s in signals)
            title = "A candidate's score is the sum of its signals, each times its weight."
            self.settings = [WeightsSetting("weights", title, weights)]

    def costliest_signals(self) -> NDArray[np.intp]:
        """(queries,) the signal that gave the winner its largest lead over the right sentence."""
        if not self._parts.shape[2]:
            return np.zeros(len(self._parts), np.intp)
        lead = at(self._parts, self._first) - at(self._parts, self._right)
        return np.asarray(lead.argmax(axis=1))

    def judge(self, rule: DecisionRule) -> Judgement:
        chosen, ahead = self._first, self._right
        is_correct = self._was_right
        if rule.get("weights") != self.recorded.get("weights"):
            scores = np.where(self._is_listed, self._parts @ np.array(rule["weights"]), -np.inf)
            chosen, ahead = winners(scores), rivals_ahead(scores, self._right)
            is_correct = self.is_ranked & (ahead == 0)
        ks = np.arange(1, len(self._ks) + 1)
        reachable_at = np.asarray(self.is_ranked)[:, None] & (ahead[:, None] < ks)
        correct_at = is_correct[:, None] & reachable_at
        prediction = at(self._sentences, chosen)
        return Judgement(rule, prediction, self._ks, correct_at, reachable_at, chosen)


def _outranked_by(signal: Signal) -> Cause:
    return Cause(
        f"outranked-{signal.key}",
        f"Outranked: {signal.title.lower()}",
        f"A wrong sentence scored higher, and gained most on the signal “{signal.title}”.",
    )


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
