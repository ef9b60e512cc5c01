"""Scoring a model on a set of stories, as a recorded run and its summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from .. import store
from ..errors import InputError
from ..progress import Progress, silent
from ..runs import CANDIDATE_COLUMNS, Run
from ..scores import Accuracy
from . import corpora, models
from .corpora import Problem
from .equations import operands, operations
from .filters import Filter
from .labels import is_right
from .solver import solve_each


@dataclass(frozen=True)
class StorySet:
    problems: Callable[[], Sequence[Problem]]
    filter: Filter


SETS = {"examples": StorySet(corpora.examples, Filter.AUTO)} | {
    f"svamp-{split}": StorySet(partial(corpora.svamp, split), Filter.INTEGER)
    for split in ("validation", "held-out", "all")
}


def record(name: str, dataset: str, *, quantise: bool = True, progress: Progress = silent) -> Run:
    problems, choice = SETS[dataset].problems(), SETS[dataset].filter
    model = models.build(name, quantise=quantise, progress=progress)
    items, candidates = [], []
    results = solve_each((problem.text for problem in problems), model, choice)
    for done, (problem, result) in enumerate(zip(problems, results, strict=True), 1):
        gold = problem.equation
        item = {
            "id": problem.id,
            "kind": problem.kind,
            "operands": len(operands(gold)) if gold else 0,
            "operators": " ".join(step.operator for step in operations(gold)) if gold else "",
        }
        if isinstance(result, InputError):
            items.append(item | {"prediction": "", "correct": False, "confidence": 0.0})
            continue
        items.append(
            item
            | {
                "prediction": "" if result.answer is None else str(result.answer),
                "correct": is_right(result.answer, problem.answer),
                "confidence": result.confidence,
            }
        )
        for rank, beam in enumerate(result.beams):
            right = is_right(beam.value, problem.answer)
            row = (
                problem.id,
                rank,
                str(beam.equation),
                beam.probability,
                beam.verdict.value,
                right,
            )
            value = "" if beam.value is None else str(beam.value)
            candidates.append((*row, value, "; ".join(map(str, beam.also))))
        progress(f"Solving {dataset} with {name}", done, len(problems))
    flags = "" if quantise else " --float32"
    manifest = store.Manifest(
        f"evaluate stories --model {name} --set {dataset}{flags}",
        {"filter": choice.value, "calibration": model.calibration},
        data={
            "model": models.artefact(name).fingerprint,
            dataset: store.fingerprint(problem.text for problem in problems),
        },
        scores={"accuracy": str(Accuracy.of(item["correct"] for item in items))},
    )
    table = pd.DataFrame(candidates, columns=[*CANDIDATE_COLUMNS, "value", "also"])
    label = name if quantise else f"{name}.float32"
    return Run("stories", dataset, label, manifest, pd.DataFrame(items), table)


def summary(run: Run) -> dict[str, Accuracy]:
    items, right = run.items, run.candidates[run.candidates["correct"]]
    surest = items.sort_values("confidence", ascending=False, kind="stable")
    lines = {
        f"with the {run.manifest.settings['filter']} filter": run.accuracy,
        "top beam alone": Accuracy.of(items["id"].isin(right.loc[right["rank"] == 0, "id"])),
        "right value among the beams": Accuracy.of(items["id"].isin(right["id"])),
        "more confident half": Accuracy.of(surest["correct"].head(len(items) // 2)),
    }
    for size, part in items.groupby(items["operands"].clip(upper=4)):
        lines[f"operands: {size}{' or more' * (size == 4)}"] = Accuracy.of(part["correct"])
    if run.dataset == "examples":
        lines |= {f"kind: {k}": Accuracy.of(part["correct"]) for k, part in items.groupby("kind")}
    if run.dataset == "svamp-held-out":
        test = items["id"].isin([problem.id for problem in corpora.svamp("test")])
        lines["test part alone"] = Accuracy.of(items.loc[test, "correct"])
    return lines


def calibration_error(run: Run, bins: int = 5) -> float:
    """The mean gap between confidence and accuracy, over bins of equal size."""
    items = run.items.sort_values("confidence", ignore_index=True)
    gaps = (items["confidence"] - items["correct"]).groupby(items.index * bins // len(items)).sum()
    return float(gaps.abs().sum() / len(items))
