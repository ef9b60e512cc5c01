"""Which problems of a set a model was trained on. A score on those is no test of the model."""

from ...storage.names import model_of
from ...storage.runs import Run
from ..datasets import sets
from ..datasets.problems import MathQAProblem, ProblemSplit
from ..solution import ProgramModel


def trained_on(run: Run) -> int:
    """How many of the run's problems its model was trained on.

    Every model learns from MathQA's training set, and the ranker of `combined` from its dev set.
    """
    splits = [ProblemSplit.TRAIN]
    if model_of(run.model) == ProgramModel.COMBINED:
        splits.append(ProblemSplit.DEV)
    if run.dataset in list(ProblemSplit):
        return len(run.items) if run.dataset in splits else 0
    seen = {_plain(problem) for split in splits for problem in sets.problems(split)}
    ids = set(run.items["id"])
    return sum(each.id in ids and _plain(each) in seen for each in sets.problems(run.dataset))


def _plain(problem: MathQAProblem) -> str:
    return "".join(problem.text.lower().split())
