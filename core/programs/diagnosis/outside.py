"""The programs of an outside model: running them, and picking an option by the paper's rule."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...errors import InputError
from ...inspection.cases import Cases
from ...inspection.marking import MarkedPrediction
from ...inspection.outside.prose import ProseAnswer, final_number, marked_answer
from ...inspection.outside.readers import CandidateReader, Submission, WorkedItem, bare_candidate
from ...inspection.rules import CandidateGrid, Judgement, RuleReplay, at, column_of, first_ks
from ...inspection.settings import ChoiceSetting, DecisionRule, beams_setting
from ...storage.names import model_of
from ...storage.runs import Run
from ..arithmetic import Value, as_recorded, show
from ..datasets import sets
from ..datasets.problems import MathQAProblem
from ..executor import trace
from ..language import Program, parse, read_number
from ..models.ranking import best_programs, score_scale
from ..operations import OPERATIONS
from ..options import TOLERANCE, OptionMatch, nearest
from ..solution import ProgramModel, ProgramVerdict
from . import causes
from .rules import tolerance_setting

Array = NDArray[Any]
_RANK_STEP = 1000.0  # without scores, no closer match makes up for a later rank
_LETTER = re.compile(r"\W*([a-z])\s*(?:[).:].*)?", re.IGNORECASE | re.DOTALL)
_LETTER_ALONE = re.compile(r"\W*+([a-e])\W*", re.IGNORECASE)  # such as **B**
_NAMED_LETTER = re.compile(r"(?i:answer|option)(?: is)?\W{1,6}(?:([A-E])\b|([a-e]) ?(?:[).]|$))")

METHOD = ChoiceSetting(
    "method",
    "Method: how the model came by its answer",
    {
        "beam": "beam: it ranks programs",
        "categories": "categories: it first picks the predicted_category",
        "vote": "vote: its programs vote for an option",
    },
    "beam",
)
# Some causes apply only to one method, which `causes` knows by our own model that uses it.
_OUR_MODEL = {
    "beam": ProgramModel.SEQ2PROG,
    "categories": ProgramModel.SEQ2PROG_CAT,
    "vote": ProgramModel.COMBINED,
}


class ProgramReader(CandidateReader):
    """Reads programs on one set of problems, in the linear or the nested notation."""

    noun = "program"
    forms = "linear, as in add(n0,n1)|divide(#0,const_2), or nested, as in divide(add(3, 5), 2)"
    candidate_columns = ("value", "option", "error", "matches", "log_score")
    settings = (METHOD,)

    def __init__(self, dataset: str) -> None:
        self._dataset = dataset

    @cached_property
    def _problems(self) -> dict[str, MathQAProblem]:
        return {problem.id: problem for problem in sets.problems(self._dataset)}

    def reads_column(self, name: str) -> bool:
        return name in ("predicted_category", "programs_tried", "programs_failed")

    def options(self, id: str) -> Sequence[str]:
        return [f"{option.letter}) {option.text}" for option in self._problems[id].options]

    def answer_in(self, id: str, output: str) -> ProseAnswer:
        """A letter that the model marks or names; or else its number, or that number's option."""
        problem, marked = self._problems[id], marked_answer(output)
        number = final_number(output)
        if not problem.correct:
            return number
        letter = _LETTER.fullmatch(marked.text) if marked else None
        if marked and letter:
            return ProseAnswer(letter[1], marked.source)
        alone = _LETTER_ALONE.fullmatch(output)
        if alone:
            return ProseAnswer(alone[1], "all of it")
        named = _NAMED_LETTER.findall(output)
        if named and not marked:
            return ProseAnswer("".join(named[-1]), "the last letter after “answer” or “option”")
        try:
            match = nearest(read_number(number.text), problem.options)
        except InputError:
            match = None
        return ProseAnswer(match.option.letter if match and match.close else "", number.source)

    def work_out(self, submission: Submission, rule: DecisionRule) -> WorkedItem:
        problem, worked = self._problems[submission.id], WorkedItem()
        programs: dict[int, Program] = {}
        for rank, candidate in enumerate(submission.candidates):
            try:
                programs[rank] = _parse(candidate.text)
            except InputError as error:
                worked.errors[rank] = str(error)
        numbers = _numbers(problem)
        values = [trace(program, numbers).value for program in programs.values()]
        matches = [None if value is None else nearest(value, problem.options) for value in values]
        errors = list(map(_error, values, matches))
        counts = [match.matches if match else 1 for match in matches]
        scores = [submission.candidates[rank].score for rank in programs]
        log_scores = _log_scores(scores)

        chosen = None
        if any(value is not None for value in values):
            arrays = (np.array([each]) for each in (log_scores, errors, counts))
            chosen = int(best_programs(*arrays, tolerance=TOLERANCE)[0])
        chosen, worked.prediction = _decision(problem, submission, chosen, values, matches)
        winner = None if chosen is None else matches[chosen]
        for place, (rank, program) in enumerate(programs.items()):
            value, match = values[place], matches[place]
            verdict = ProgramVerdict.CHOSEN if place == chosen else _verdict(value, match, winner)
            shared = problem.id, rank, str(program), scores[place], verdict.value
            letter = match.option.letter if match else ""
            own = as_recorded(value), letter, errors[place], counts[place]
            worked.rows.append((*shared, problem.is_reached(value), *own, log_scores[place]))

        cells = submission.cells
        worked.columns = {
            "guess": bool(problem.options) and not (winner and winner.close),
            "predicted_category": cells.get("predicted_category", ""),
            "candidates": _count(cells.get("programs_tried", ""), len(submission.candidates)),
            "failed": _count(cells.get("programs_failed", ""), values.count(None)),
            "gold_steps": problem.gold_steps,
            "gold_sound": problem.gold_is_sound,
            **{f"option_{option.letter}": as_recorded(option.value) for option in problem.options},
        }
        return worked

    def examine(self, run: Run) -> Cases:
        settings = {**run.manifest.settings, "tolerance": TOLERANCE, "recorded": 1}
        like_ours = replace(
            run,
            model=_OUR_MODEL[run.manifest.settings["method"]].value,
            manifest=replace(run.manifest, settings=settings),
        )
        cases = causes.examine(like_ours, sets.problems(run.dataset))
        if cases.replay is None:
            return cases
        answers = [self._problems[id].correct for id in run.items["id"]]
        return replace(cases, replay=OutsideProgramReplay(run, np.array(answers, object)))

    def export(self, run: Run) -> pd.DataFrame:
        rows, model = run.candidates, model_of(run.model)
        items = run.items.set_index("id").loc[rows["id"]].set_axis(rows.index)
        methods = {ours.value: method for method, ours in _OUR_MODEL.items()}
        return pd.DataFrame(
            {
                self.noun: rows["label"],
                "score": (rows["score"] * score_scale(model)).round(2),
                # The choice may rest on programs that the run did not keep.
                "prediction": items["prediction"],
                "method": methods.get(model, METHOD.default),
                "predicted_category": items["predicted_category"],
                "programs_tried": items["candidates"].astype("Int64"),
                "programs_failed": items["failed"].astype("Int64"),
            }
        )


class OutsideProgramReplay(RuleReplay):
    """The rule of `best_programs`, with the settings `tolerance` and `beams`."""

    limits = (
        "Of the programs that come within the tolerance of an option, the rule prefers a high "
        "score and a close match. If none does, the first that runs picks its nearest option. "
        "An answer that the file states beside its programs plays no part here."
    )

    def __init__(self, run: Run, answers: Array) -> None:
        """`answers` has the correct letter of each of the run's items."""
        grid, rows = CandidateGrid(run), run.candidates
        self._log_scores = grid.of(rows["log_score"], -np.inf)
        self._errors, self._matches = grid.of(rows["error"], np.inf), grid.of(rows["matches"], 1)
        self._options = grid.of(rows["option"].to_numpy(object), "")
        self._is_right = self._options == answers[:, None]
        self._items, self._ks = run.items, first_ks(self._options.shape[1])
        self.settings = tolerance_setting(TOLERANCE), beams_setting(self._ks)

    def judge(self, rule: DecisionRule) -> Judgement:
        # With any distance allowed, the first program that runs wins, as it does if none is near.
        tolerance = -1 if rule["tolerance"] == "any" else float(rule["tolerance"]) / 100
        grids = self._log_scores, self._errors, self._matches
        picks = [
            best_programs(*(grid[:, : int(k)] for grid in grids), tolerance=tolerance)
            for k in self._ks
        ]
        correct_at = np.column_stack([at(self._is_right, pick) for pick in picks])
        is_hit = self._is_right & (self._errors <= (TOLERANCE if tolerance < 0 else tolerance))
        reachable_at = np.logical_or.accumulate(is_hit | correct_at, axis=1)
        chosen = picks[column_of(rule, self._ks)]
        names = [
            f"{letter}) {self._items[f'option_{letter}'].iat[place]:.7g}" if letter else "none"
            for place, letter in enumerate(at(self._options, chosen))
        ]
        return Judgement(rule, np.array(names, object), self._ks, correct_at, reachable_at, chosen)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Program:
    """Read a program whose steps may be parted by commas or spaces too, or have no brackets."""
    text = bare_candidate(text)
    if "(" not in text:  # add n0 n1 divide #0 const_2
        return parse("|".join(f"{name}({','.join(rest)})" for name, *rest in _bare_steps(text)))
    steps, start, depth = [], 0, 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            steps.append(text[start : bracket.end()])
            start = bracket.end()
    return parse("|".join(step.lstrip(",; ") for step in (*steps, text[start:])))


def _bare_steps(text: str) -> list[list[str]]:
    """The words of a program without brackets, with a new list at each operation."""
    steps: list[list[str]] = []
    for word in re.findall(r"[^\s,|]+", text):
        if not steps or word.lower() in OPERATIONS:
            steps.append([])
        steps[-1].append(word)
    return steps


def _numbers(problem: MathQAProblem) -> Sequence[Value]:
    try:
        return problem.reading.numbers
    except InputError:  # a program with the numbers themselves can still run
        return ()


def _error(value: Value | None, match: OptionMatch | None) -> float:
    """How far a value is from its option. Where there is no option to miss, that is 0."""
    if value is None:
        return math.inf
    return match.error if match else 0.0


def _log_scores(scores: Sequence[float]) -> list[float]:
    """Scores as log probabilities. If they are missing or go against the ranks, the ranks count."""
    known = [score for score in scores if math.isfinite(score)]
    if len(known) < len(scores) or known != sorted(known, reverse=True):
        return [-_RANK_STEP * place for place in range(len(scores))]
    if all(0 < score <= 1 for score in known):
        return [math.log(score) for score in known]
    return known


def _decision(
    problem: MathQAProblem,
    submission: Submission,
    chosen: int | None,
    values: Sequence[Value | None],
    matches: Sequence[OptionMatch | None],
) -> tuple[int | None, MarkedPrediction | None]:
    """The place of the program that answers, and the answer. A stated option has the last word."""
    stated = submission.stated
    letters = [match.option.letter if match else "" for match in matches]
    if stated and problem.correct and (chosen is None or letters[chosen] != stated.label):
        behind = [place for place, letter in enumerate(letters) if letter == stated.label]
        return next(iter(behind), None), stated
    if chosen is None:
        return None, None
    value = values[chosen]
    if value is not None and not problem.correct:
        return chosen, MarkedPrediction(show(value), problem.is_reached(value))
    if not letters[chosen]:
        return chosen, None
    return chosen, MarkedPrediction(letters[chosen], letters[chosen] == problem.correct)


def _verdict(
    value: Value | None, match: OptionMatch | None, winner: OptionMatch | None
) -> ProgramVerdict:
    """The verdict on a program that was not chosen."""
    if value is None:
        return ProgramVerdict.FAILED
    if match and not match.close:
        return ProgramVerdict.NO_MATCH
    agrees = match and winner and match.option == winner.option
    return ProgramVerdict.AGREES if agrees else ProgramVerdict.OUTRANKED


def _count(cell: str, otherwise: int) -> int:
    return int(cell) if re.fullmatch("[0-9]{1,9}", cell) else otherwise
