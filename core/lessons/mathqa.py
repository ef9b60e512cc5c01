"""What the steps of the MathQA lesson work out. Its scores are on MathQA's test set."""

from string import ascii_lowercase

import numpy as np

from .. import model_names
from ..programs.datasets import sets
from ..programs.datasets.problems import MathQAProblem, ProblemSplit
from ..programs.diagnosis.rules import ProgramReplay, option_values
from ..programs.executor import Trace, trace
from ..programs.models.neighbours import Neighbour
from ..programs.solution import ProgramModel, ProgramSolution
from ..programs.solver import Solver, index
from ..programs.text import Reading
from ..scores import Accuracy
from ..serving import memory
from ..storage import runs, store
from . import examples
from .records import LessonScore, recorded_run

TEST = ProblemSplit.TEST.value
CHANCE = 1 / 5  # each problem has five options
ALL = "all"  # of the problems, or of the beams
BEAMS = {"1": 1, "2": 2, "5": 5, "20": 20, ALL: 100}  # as a recorded run names them
MODELS = (
    ProgramModel.SEQ2PROG,
    ProgramModel.SEQ2PROG_CAT,
    ProgramModel.NEIGHBOURS,
    ProgramModel.COMBINED,
)


def problems() -> dict[str, MathQAProblem]:
    """The built-in examples that the lesson offers, by their ids."""
    by_id = {problem.id: problem for problem in sets.problems(ProblemSplit.EXAMPLES)}
    return {name: by_id[name] for name in examples.PROBLEMS}


def sound_gold_programs(category: str) -> Accuracy:
    """How many of a category's gold programs reach their own answer."""
    items = recorded_run("programs", TEST, ProgramModel.SEQ2PROG).items
    return Accuracy.of(items["gold_sound"][items["category"] == category])


def accuracy(model: str, column: str = "wording", value: str = ALL) -> Accuracy:
    """A model's accuracy on the problems that have this `value` in a `column` of its run."""
    items = recorded_run("programs", TEST, model).items
    return Accuracy.of(
        items["correct"] if value == ALL else items["correct"][items[column] == value]
    )


def without_options(model: str) -> Accuracy:
    """How often a model's own best value is right, when it is shown no options."""
    return Accuracy.of(recorded_run("programs", TEST, model).items["correct_without_options"])


def first_programs(problem: MathQAProblem, count: int) -> ProgramSolution:
    """Seq2prog's solution of a problem, when only its first `count` programs may win."""
    solver, model = Solver(), ProgramModel.SEQ2PROG
    proposed = solver.propose(problem.reading, [model], BEAMS[ALL])[model]
    return solver.decide(problem, model, {model: proposed[:count]})


def by_beams(model: str) -> dict[str, Accuracy]:
    """A model's accuracy when only its first programs may win, for each of the `BEAMS`."""

    def replay() -> dict[str, Accuracy]:
        run = recorded_run("programs", TEST, model)
        answers = np.array([ascii_lowercase.index(letter) for letter in run.items["answer"]])
        rule = ProgramReplay(run, answers, option_values(run))
        judgement = rule.judge(rule.recorded)
        return {k: Accuracy.of(judgement.correct_at[:, judgement.ks.index(k)]) for k in BEAMS}

    key = "lessons", "beams", store.identity(runs.run_name("programs", TEST, model))
    return memory.keep(key, replay, megabytes=0.1)


def seen_wordings() -> Accuracy:
    """How many test problems are training problems with other numbers."""
    items = recorded_run("programs", TEST, ProgramModel.NEIGHBOURS).items
    return Accuracy.of(items["wording"] == "seen")


def copied(reading: Reading) -> tuple[Neighbour, Trace]:
    """The built-in example most like a problem, and its program run on the problem's numbers."""
    (neighbour,) = index(ProblemSplit.EXAMPLES).search(reading, 1)
    return neighbour, trace(neighbour.program, reading.numbers)


def ladder(wording: str, chosen: str) -> list[LessonScore]:
    """Each model's score on the problems of "seen" or "new" wording, or on all."""
    return [
        LessonScore(
            model_names.title("programs", model),
            accuracy(model, "wording", wording),
            model == chosen,
        )
        for model in MODELS
    ]
