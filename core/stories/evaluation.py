"""Scoring a model on a set of stories, as a recorded run and its summary."""

from typing import Any

import pandas as pd

from ..errors import InputError
from ..progress import Progress, silent
from ..scores import Accuracy
from ..storage import store
from ..storage.runs import CANDIDATE_COLUMNS, Run
from .confidence import LOW
from .datasets import public, sets
from .datasets.public import Problem
from .equations import operands, operations, step_name
from .filters import Filter
from .labels import is_right
from .models import catalogue
from .models.proposals import ModelProfile
from .solution import Solution
from .solver import solve_each


class Recorder:
    """Collects a model's results on the stories of a set, in any order, and makes them a run."""

    def __init__(self, dataset: str, choice: Filter) -> None:
        self.dataset, self.choice, self.problems = dataset, choice, sets.problems(dataset)
        self.items: dict[str, dict[str, Any]] = {}
        self.candidates: list[tuple[object, ...]] = []

    def add(self, problem: Problem, result: Solution | InputError) -> None:
        """Note one story's result. A story that was refused counts as wrong."""
        gold = problem.equation
        answer = result.answer if isinstance(result, Solution) else None
        self.items[problem.id] = {
            "id": problem.id,
            "kind": problem.kind,
            "operands": len(operands(gold)) if gold else 0,
            "operators": " ".join(step_name(step) for step in operations(gold)) if gold else "",
            "prediction": "" if answer is None else str(answer),
            "correct": is_right(answer, problem.answer),
            "confidence": result.confidence if isinstance(result, Solution) else 0.0,
        }
        for rank, beam in enumerate(result.beams if isinstance(result, Solution) else ()):
            judged = (beam.probability, beam.verdict.value, is_right(beam.value, problem.answer))
            value = "" if beam.value is None else str(beam.value)
            also = "; ".join(map(str, beam.also))
            self.candidates.append(
                (problem.id, rank, str(beam.equation), *judged, value, also, beam.model_probability)
            )

    @property
    def accuracy(self) -> Accuracy:
        """The accuracy so far."""
        return Accuracy.of(item["correct"] for item in self.items.values())

    def run(self, model: str, label: str, command: str, profile: ModelProfile) -> Run:
        """The run of the stored `model`, filed under `label`."""
        items = pd.DataFrame([self.items[p.id] for p in self.problems if p.id in self.items])
        manifest = store.Manifest(
            command,
            {
                "filter": self.choice.value,
                "calibration": profile.calibration,
                "for_syllabus": profile.language.covers_syllabus,
            },
            data={
                "model": catalogue.STORE.artefact(model).fingerprint,
                self.dataset: store.fingerprint(problem.text for problem in self.problems),
            },
            scores={"accuracy": str(self.accuracy)},
        )
        table = pd.DataFrame(
            self.candidates, columns=[*CANDIDATE_COLUMNS, "value", "also", "model_score"]
        )
        table = table.astype({"rank": int, "score": float, "correct": bool})  # even if it is empty
        return Run("stories", self.dataset, label, manifest, items, table)


def record(
    name: str,
    dataset: str,
    *,
    choice: Filter | None = None,
    quantise: bool = True,
    progress: Progress = silent,
) -> Run:
    """Solve the set `dataset` with the model `name`, and return the run, not yet stored."""
    recorder = Recorder(dataset, choice or sets.usual_filter(dataset))
    problems = recorder.problems
    if not problems:
        raise InputError(f"No story of {dataset} has an answer, so there is nothing to score.")
    model = catalogue.build(name, quantise=quantise, progress=progress)
    results = solve_each((problem.text for problem in problems), model, recorder.choice)
    for done, (problem, result) in enumerate(zip(problems, results, strict=True), 1):
        recorder.add(problem, result)
        progress(f"Solving {dataset} with {name}", done, len(problems))
    flags = (f" --filter {choice}" if choice else "") + ("" if quantise else " --float32")
    command = f"evaluate stories --model {name} --set {dataset}{flags}"
    return recorder.run(name, name if quantise else f"{name}.float32", command, model.profile)


def summary(run: Run) -> dict[str, Accuracy]:
    """The accuracies that `evaluate stories` prints for a run, by their labels."""
    items, right = run.items, run.candidates[run.candidates["correct"]]
    surest = items.sort_values("confidence", ascending=False, kind="stable")
    lines = {
        f"with the {run.manifest.settings['filter']} filter": run.accuracy,
        "top beam alone": Accuracy.of(items["id"].isin(right.loc[right["rank"] == 0, "id"])),
        "right value among the beams": Accuracy.of(items["id"].isin(right["id"])),
        "more confident half": Accuracy.of(surest["correct"].head(len(items) // 2 or 1)),
    }
    confident = items[items["confidence"] >= LOW]
    if len(confident):
        lines[f"at confidence {LOW} or more"] = Accuracy.of(confident["correct"])
    known = items[items["operands"] > 0]
    for size, part in known.groupby(known["operands"].clip(upper=4)):
        label = "operands: 4 or more" if size == 4 else f"operands: {size}"
        lines[label] = Accuracy.of(part["correct"])
    if run.dataset in ("examples", "yardstick"):
        lines |= {f"kind: {k}": Accuracy.of(part["correct"]) for k, part in items.groupby("kind")}
    if run.dataset == "svamp-held-out":
        test = items["id"].isin([problem.id for problem in public.svamp("test")])
        lines["test part alone"] = Accuracy.of(items.loc[test, "correct"])
    return lines
