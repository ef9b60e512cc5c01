"""Scoring the models on a split, as recorded runs; and checking the language against the data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import store
from ..errors import InputError
from ..progress import Progress, silent
from ..runs import Run
from ..scores import Accuracy
from .arithmetic import Value
from .decoded import proposals_for
from .language import fixed_value, parse
from .operations import Category
from .options import TOLERANCE
from .problems import Problem, Split, data_fingerprint, load_split, read_records
from .solution import Model, Proposals, Solution, Verdict
from .solver import AQUA_BEAMS, BEAMS, NETWORKS, Solver, sources

RECORDED = 20  # the best candidates; also the chosen one, and the best that matches each option
PUBLISHED = {  # Amini et al., 2019
    (Split.TEST, Model.SEQ2PROG): 0.519,
    (Split.TEST, Model.SEQ2PROG_CAT): 0.542,
    (Split.AQUA_TEST, Model.SEQ2PROG): 0.330,
    (Split.AQUA_TEST, Model.SEQ2PROG_CAT): 0.379,
}


def evaluate(
    solver: Solver,
    split: Split,
    models: Sequence[Model],
    limit: int | None = None,
    progress: Progress = silent,
) -> list[Run]:
    """A run for each model. They share their proposals, so each network decodes once."""
    problems, beams = load_split(split)[:limit], AQUA_BEAMS if split.is_aqua else BEAMS
    proposers = [m for m in Model if any(m in sources(model) for model in models)]
    items: dict[Model, list[dict[str, Any]]] = {model: [] for model in models}
    candidates: dict[Model, list[dict[str, Any]]] = {model: [] for model in models}
    proposed = proposals_for(solver, problems, proposers, beams, progress)
    for problem, proposals in zip(problems, proposed, strict=True):
        facts = _facts(solver, problem)
        for model in models:
            solution = solver.decide(problem, model, proposals)
            items[model].append(facts | _outcome(solver, problem, solution, proposals))
            candidates[model] += _candidates(problem, solution)

    runs = []
    for model in models:
        table, listed = _compact(items[model]), _compact(candidates[model])
        data = {"model": solver.fingerprint(model), split.value: data_fingerprint(problems)}
        if Model.NEIGHBOURS in sources(model):
            data["train"] = data_fingerprint(load_split(Split.TRAIN))
        manifest = store.Manifest(
            f"evaluate programs --split {split} --model {model}",
            {"beams": beams, "tolerance": TOLERANCE, "recorded": RECORDED},
            data=data,
            scores={name: round(score.value, 4) for name, score in summary(table).items()},
        )
        runs.append(Run("programs", split.value, model.value, manifest, table, listed))
    return runs


def summary(items: pd.DataFrame) -> Mapping[str, Accuracy]:
    """A run's accuracy as a whole and by slice. Empty slices are left out."""
    right = items["correct"]
    marks = {
        "right option": right,
        "seen wording": right[items["wording"] == "seen"],
        "new wording": right[items["wording"] == "new"],
        **{category.value: right[items["category"] == category.value] for category in Category},
        "when it is no guess": right[~items["guess"]],
        "without options": items["correct_without_options"],
        "without training set": items.get("correct_without_training_set", []),
    }
    return {name: Accuracy.of(marked) for name, marked in marks.items() if len(marked)}


def check_language(solver: Solver, split: Split) -> Mapping[str, Accuracy]:
    """How well the executor, the readers and the category extractor agree with a MathQA file."""
    problems = load_split(split)
    records = read_records(split.path.read_bytes(), split.path.name)
    annotated = [(p, r.get("annotated_formula")) for p, r in zip(problems, records, strict=True)]
    marks = {
        "gold program runs": [bool(p.gold and not p.gold.error) for p in problems],
        "gold value is nearest the correct option": [
            bool(p.gold_match and p.gold_match.option.letter == p.correct) for p in problems
        ],
        "gold value is within 1% of it": [p.gold_is_sound for p in problems],
        "correct option is read as a number": [
            bool(p.answer and p.answer.value is not None) for p in problems
        ],
        "numbers agree with annotated_formula": [_numbers_agree(p, f) for p, f in annotated if f],
        "category is the file's": [
            solver.extractor.categorise(p.reading).category is p.category for p in problems
        ],
    }
    return {name: Accuracy.of(marked) for name, marked in marks.items() if marked}


def _numbers_agree(problem: Problem, annotated: str) -> bool:
    """Whether the nK of the linear program are the numbers that the nested one writes out."""
    try:
        written = {fixed_value(s) for s in parse(annotated).symbols if s[0].isdigit()}
    except InputError:
        return False
    numbers = {f"n{k}": number for k, number in enumerate(problem.reading.numbers)}
    symbols = problem.program.symbols if problem.program else ()
    return written == {numbers.get(s) for s in symbols if s[0] == "n" and s[1].isdigit()}


def _facts(solver: Solver, problem: Problem) -> dict[str, Any]:
    wording = None
    if Split.TRAIN.available:
        wording = "seen" if problem.reading.wording in solver.index.wordings else "new"
    return {
        "id": problem.id,
        "answer": problem.correct,
        "category": problem.category and problem.category.value,
        "wording": wording,
        "gold_steps": len(problem.program.steps) if problem.program else 0,
        "gold_sound": problem.gold_is_sound,
        **{f"option_{option.letter}": _number(option.value) for option in problem.options},
    }


def _outcome(
    solver: Solver, problem: Problem, solution: Solution, proposals: Proposals
) -> dict[str, Any]:
    def letter(found: Solution) -> str:
        return found.option.letter if found.option else ""

    row: dict[str, Any] = {
        "prediction": letter(solution),
        "correct": letter(solution) == problem.correct,
        "confidence": round(solution.confidence, 3),
        "guess": solution.guess,
        "predicted_category": solution.categorisation.category.value,
        "candidates": len(solution.candidates),
        "failed": sum(c.verdict is Verdict.FAILED for c in solution.candidates),
    }
    if solution.model is Model.COMBINED:
        value = solver.decide(replace(problem, written_options=""), Model.COMBINED, proposals).value
        shipped = solver.decide(problem, Model.COMBINED, {m: proposals[m] for m in NETWORKS})
        row["correct_without_training_set"] = letter(shipped) == problem.correct
    else:
        value = solution.candidates[0].value if solution.candidates else None
    return row | {"correct_without_options": problem.is_reached(value)}


def _candidates(problem: Problem, solution: Solution) -> list[dict[str, Any]]:
    rows, matched = [], set()
    for rank, candidate in enumerate(solution.candidates):
        match = candidate.match
        letter = match.option.letter if match and match.close else None
        if (
            rank < RECORDED
            or candidate.verdict is Verdict.CHOSEN
            or (letter and letter not in matched)
        ):
            matched.add(letter)
            rows.append(
                {
                    "id": problem.id,
                    "rank": rank,
                    "label": str(candidate.program),
                    "score": math.nan if candidate.score is None else round(candidate.score, 2),
                    "verdict": candidate.verdict.value,
                    "correct": problem.is_reached(candidate.value),
                    "value": _number(candidate.value),
                    "option": match.option.letter if match else "",
                }
            )
    return rows


def _number(value: Value | None) -> float:
    return math.nan if value is None else float(f"{float(value):.7g}")


def _compact(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table.astype(dict.fromkeys(table.select_dtypes("int64"), "int16"))
