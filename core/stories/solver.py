"""Solving a story, and questioning the result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ..errors import InputError
from .equations import Equation, bind, canonical, evaluate, identity, parse
from .filters import Filter, Verdict
from .masking import Story, mask
from .models.catalogue import DEFAULT, load_model
from .models.proposals import Model
from .solution import Solution, decide


def solve(story: str | Story, model: str | Model = DEFAULT, filter: str = "auto") -> Solution:
    """Solve a word problem, with all its working."""
    if filter not in list(Filter):
        raise InputError(f"There is no filter {filter!r}. Choose from {', '.join(Filter)}.")
    story = mask(story) if isinstance(story, str) else story
    model = load_model(model) if isinstance(model, str) else model
    return decide(story, model.search(story), Filter(filter), model.name, model.calibration)


def solve_each(texts: Iterable[str], model: Model, filter: str) -> Iterator[Solution | InputError]:
    """A result for every text, in order; one that cannot be solved gives its error instead."""
    for text in texts:
        try:
            yield solve(text, model, filter)
        except InputError as error:
            yield error


class Fault(StrEnum):
    """Why the solver did not answer with a person's equation, supposing that it is right."""

    NONE = "Nothing is at fault: the solver chose this equation, or one equivalent to it."
    SAME_VALUE = "The solver reached the same value by another equation."
    LANGUAGE = (
        "The model is at fault: it cannot write this equation at all. It may need a number that "
        "was not read from the story, or a shape that the model lacks."
    )
    FILTER = "The filter is at fault: the model ranks this equation higher, but it was dropped."
    SEARCH = (
        "The search is at fault: the model likes this equation better than the chosen one, but "
        "the beam pruned it before it was finished."
    )
    MODEL = (
        "The model is at fault: it gives this equation less probability than the chosen one, so "
        "a wider search would not help."
    )


@dataclass(frozen=True)
class Trial:
    equation: Equation  # with placeholders for the story's numbers
    value: Fraction | None
    verdict: Verdict
    probability: float
    rank: int | None  # among the beams
    fault: Fault


def try_equation(text: str, solution: Solution, model: Model) -> Trial:
    """Score an equation typed with the story's numbers or placeholders."""
    story, chosen = solution.story, solution.chosen
    equation = bind(parse(text), story.numbers)
    value = evaluate(equation, story.numbers)
    verdict = solution.rule.judge(equation, value)
    ranks = (r for r, b in enumerate(solution.beams) if identity(b.equation) == identity(equation))
    if (rank := next(ranks, None)) is not None:
        probability = solution.beams[rank].probability
    else:
        probability = sum(model.probabilities(story, list({equation, canonical(equation)})))
    if rank is not None and rank == solution.rank:
        fault = Fault.NONE
    elif value is not None and value == solution.answer:
        fault = Fault.SAME_VALUE
    elif probability == 0:
        fault = Fault.LANGUAGE
    elif chosen and probability <= chosen.probability:
        fault = Fault.MODEL
    else:
        fault = Fault.SEARCH if verdict is Verdict.KEPT else Fault.FILTER
    return Trial(equation, value, verdict, probability, rank, fault)
