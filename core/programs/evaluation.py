"""Scoring the models on a set, as recorded runs; and checking the language against the data.

An item's `answer` and `prediction` are letters. For a problem without options they are numbers, as
text, its `option_…` columns are empty, and it is right when it comes within the tolerance.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..errors import InputError
from ..progress import Progress, silent
from ..scores import Accuracy
from ..storage import store
from ..storage.runs import CANDIDATE_COLUMNS, Run, run_name
from .arithmetic import as_recorded
from .datasets import sets
from .datasets.files import open_table
from .datasets.problems import MathQAProblem, ProblemSplit, data_fingerprint
from .language import fixed_value, parse
from .models.beam_cache import proposals_for
from .models.catalogue import LOCAL
from .models.threads import in_parallel
from .operations import Category
from .options import TOLERANCE
from .solution import ProgramModel, ProgramSolution, ProgramVerdict, Proposals
from .solver import NETWORKS, Solver, beams_for, index, sources

RECORDED = 20  # the best candidates; also the chosen one, and the best for each option
_CANDIDATE_COLUMNS = (*CANDIDATE_COLUMNS, "value", "option")
PUBLISHED: Mapping[tuple[str, str], float] = {  # Amini et al., 2019
    (ProblemSplit.TEST, ProgramModel.SEQ2PROG): 0.519,
    (ProblemSplit.TEST, ProgramModel.SEQ2PROG_CAT): 0.542,
    (ProblemSplit.AQUA_TEST, ProgramModel.SEQ2PROG): 0.330,
    (ProblemSplit.AQUA_TEST, ProgramModel.SEQ2PROG_CAT): 0.379,
}


def evaluate(
    solver: Solver,
    name: str,
    models: Sequence[ProgramModel],
    limit: int | None = None,
    progress: Progress = silent,
    observe: Callable[[MathQAProblem, ProgramSolution], None] = lambda problem, solution: None,
) -> list[Run]:
    """A run for each model, on those problems of the set `name` that have an answer.

    Each network decodes once, however many models use it. `limit` keeps the first problems only,
    and `observe` is called with each solution.
    """
    built_in = name in list(ProblemSplit)
    problems = [problem for problem in sets.problems(name) if built_in or problem.answer][:limit]
    if not problems:
        raise InputError(f"No problem of {name} has an answer, so there is nothing to score.")
    beams = max(map(beams_for, problems))
    proposers = [m for m in ProgramModel if any(m in sources(model) for model in models)]
    items: dict[ProgramModel, list[dict[str, Any]]] = {model: [] for model in models}
    candidates: dict[ProgramModel, list[dict[str, Any]]] = {model: [] for model in models}
    if built_in:
        proposed = proposals_for(solver, problems, proposers, beams, progress)
    else:
        proposed = in_parallel(
            lambda p: solver.propose(p.reading, proposers, beams_for(p)), problems
        )
    for done, (problem, proposals) in enumerate(zip(problems, proposed, strict=True), start=1):
        facts = _facts(problem)
        for model in models:
            solution = solver.decide(problem, model, proposals)
            items[model].append(facts | _outcome(solver, problem, solution, proposals))
            candidates[model] += _candidates(problem, solution)
            observe(problem, solution)
        progress("Running the programs", done, len(problems))

    runs = []
    for model in models:
        table, listed = _compact(items[model]), _compact(candidates[model], _CANDIDATE_COLUMNS)
        data = {"model": solver.fingerprint(model), str(name): data_fingerprint(problems)}
        if ProgramModel.NEIGHBOURS in sources(model):
            data["train"] = data_fingerprint(sets.problems(ProblemSplit.TRAIN))
        command, label = f"evaluate programs --set {name} --model {model}", model.value
        if solver.local:
            command += " --local"
            label += LOCAL
        manifest = store.Manifest(
            command,
            {"beams": beams, "tolerance": TOLERANCE, "recorded": RECORDED},
            data=data,
            scores={key: round(score.value, 4) for key, score in summary(table).items()},
        )
        runs.append(Run("programs", str(name), label, manifest, table, listed))
    return runs


def uses_own_parts(run: store.Manifest) -> bool:
    """Whether a run was made by `MODEL.local`. A repeat of a shipped run has that label too."""
    return run.command.endswith(" --local")


def would_replace_own_run(run: Run) -> bool:
    """Whether `run` repeats a shipped run, and would be stored over a run of the person's model."""
    name = run_name(run.subject, run.dataset, run.model)
    if uses_own_parts(run.manifest) or not (store.SHIPPED / name).is_dir():
        return False
    earlier = store.describe_if_readable(name + LOCAL)
    return earlier is not None and uses_own_parts(earlier)


def summary(items: pd.DataFrame) -> Mapping[str, Accuracy]:
    """A run's accuracy as a whole and by slice. Empty slices are left out."""
    right = items["correct"]
    marks = {
        "right option" if items["answer"].str.isalpha().all() else "right answer": right,
        "seen wording": right[items["wording"] == "seen"],
        "new wording": right[items["wording"] == "new"],
        **{category.value: right[items["category"] == category.value] for category in Category},
        "when it is no guess": right[~items["guess"]],
        "without options": items["correct_without_options"],
        "without training set": items.get("correct_without_training_set", []),
    }
    return {name: Accuracy.of(marked) for name, marked in marks.items() if len(marked)}


def check_language(solver: Solver, split: ProblemSplit) -> Mapping[str, Accuracy]:
    """How well the executor, the readers and the category extractor agree with a MathQA file."""
    problems = sets.problems(split)
    records = open_table(split.path).rows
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


def _numbers_agree(problem: MathQAProblem, annotated: str) -> bool:
    """Whether the nK of the linear program are the numbers that the nested one writes out."""
    try:
        written = {fixed_value(s) for s in parse(annotated).symbols if s[0].isdigit()}
    except InputError:
        return False
    numbers = dict(enumerate(problem.reading.numbers))
    named = problem.program.numbers_named if problem.program else []
    return written == {numbers.get(k) for k in named}


def _facts(problem: MathQAProblem) -> dict[str, Any]:
    """The columns of a problem's row that are the same for every model."""
    wording = None
    if ProblemSplit.TRAIN.available:
        wording = "seen" if problem.reading.wording in index().wordings else "new"
    return {
        "id": problem.id,
        "answer": problem.correct or problem.written_answer,
        "category": problem.category and problem.category.value,
        "wording": wording,
        "gold_steps": problem.gold_steps,
        "gold_sound": problem.gold_is_sound,
        **{f"option_{option.letter}": as_recorded(option.value) for option in problem.options},
    }


def _outcome(
    solver: Solver, problem: MathQAProblem, solution: ProgramSolution, proposals: Proposals
) -> dict[str, Any]:
    """The columns of a problem's row that say how one model did."""
    row: dict[str, Any] = {
        "prediction": solution.prediction,
        "correct": solution.solves(problem),
        "confidence": round(solution.confidence, 3),
        "guess": solution.guess,
        "predicted_category": solution.categorisation.category.value,
        "candidates": len(solution.candidates),
        "failed": sum(c.verdict is ProgramVerdict.FAILED for c in solution.candidates),
    }
    if solution.model is ProgramModel.COMBINED:
        without_options = replace(problem, written_options="")
        value = solver.decide(without_options, solution.model, proposals).value
        from_networks = {model: proposals[model] for model in NETWORKS}
        without_neighbours = solver.decide(problem, solution.model, from_networks)
        row["correct_without_training_set"] = without_neighbours.solves(problem)
    else:
        value = solution.candidates[0].value if solution.candidates else None
    return row | {"correct_without_options": problem.is_reached(value)}


def _candidates(problem: MathQAProblem, solution: ProgramSolution) -> list[dict[str, Any]]:
    """The rows of those candidates that a run keeps."""
    rows, matched = [], set()
    for rank, candidate in enumerate(solution.candidates):
        match = candidate.match
        letter = match.option.letter if match and match.close else None
        if problem.written_answer and problem.is_reached(candidate.value):
            letter = "the answer"
        is_best_for_option = letter and letter not in matched
        if rank < RECORDED or candidate.verdict is ProgramVerdict.CHOSEN or is_best_for_option:
            matched.add(letter)
            rows.append(
                {
                    "id": problem.id,
                    "rank": rank,
                    "label": str(candidate.program),
                    "score": math.nan if candidate.score is None else round(candidate.score, 2),
                    "verdict": candidate.verdict.value,
                    "correct": problem.is_reached(candidate.value),
                    "value": as_recorded(candidate.value),
                    "option": match.option.letter if match else "",
                }
            )
    return rows


def _compact(rows: list[dict[str, Any]], columns: Sequence[str] | None = None) -> pd.DataFrame:
    """The rows as a table, with small integers."""
    table = pd.DataFrame(rows, columns=columns)
    return table.astype(dict.fromkeys(table.select_dtypes("int64"), "int16"))
