"""Why the solver did not answer with the equation that a person typed."""

import re
from dataclasses import dataclass
from enum import StrEnum

from ...errors import InputError
from ..algebra.binding import bind
from ..algebra.equivalence import canonical, identity
from ..algebra.parsing import parse
from ..filters import Verdict
from ..masking import Story
from ..models.proposals import Model, Proposal
from ..models.verifier import Verifier
from ..numbers.clock import read_clock_time
from ..numbers.reading import read_number
from ..solution import Beam, Solution, judged_beam
from ..wording.units import CURRENCY_SIGNS

_TIME_OF_DAY = re.compile(r"\b\d\d?(?:(?:[:.]\d\d)? ?[ap]\.?m\b\.?|:\d\d\b)", re.IGNORECASE)
_PERCENTAGE = re.compile(r"(n?[\d.]+) ?%(?!\s*[\d(n])")  # before a number, % is the remainder


class Obstacle(StrEnum):
    """What stands between an equation and the answer. There may be more than one."""

    LANGUAGE = (
        "The model cannot write it at all. It may need a number that was not read from the story, "
        "or a shape that the model lacks."
    )
    MODEL = (
        "The model gives it less probability than the chosen equation, so a wider search would "
        "not help."
    )
    SEARCH = (
        "The search missed it: it would have ranked above the chosen equation, but it was "
        "pruned before it was finished."
    )
    FEW_BEAMS = (
        "It is not among the beams, and the filter kept none of those. A wider search might have "
        "found it."
    )
    VERIFIER = "The model likes it better, but the verifier's checks put it below the chosen one."
    FILTER = "The filter drops its value, so it cannot be the answer under this filter."
    NO_VALUE = "It has no value, so it cannot be the answer."


@dataclass(frozen=True)
class EquationTrial:
    """How a typed equation fares against the solver's answer."""

    beam: Beam  # the typed equation, with placeholders for the story's numbers
    rank: int | None  # among the solver's beams
    obstacles: tuple[Obstacle, ...]  # none if the solver gave this value
    is_chosen: bool

    @property
    def explanation(self) -> str:
        """The finding in words. The solver cannot know whether the equation is right."""
        if self.is_chosen:
            return "The solver chose this equation, or one equivalent to it."
        if not self.obstacles:
            return "The solver reached the same value by another equation."
        return " ".join(["If your equation is right, this is why it lost.", *self.obstacles])


def try_equation(text: str, solution: Solution, model: Model) -> EquationTrial:
    """Score an equation typed with the story's numbers or placeholders, against a solution."""
    story = solution.story
    equation = bind(parse(_in_plain_signs(text, story)), story.numbers)
    keys = [identity(beam.equation) for beam in solution.beams]
    rank = keys.index(identity(equation)) if identity(equation) in keys else None
    if rank is None:
        probability = sum(model.probabilities(story, list({equation, canonical(equation)})))
    else:
        probability = solution.beams[rank].model_probability
    beam = judged_beam(Proposal(equation, probability), probability, story, solution.rule)

    is_chosen = rank is not None and rank == solution.rank
    if is_chosen or (beam.value is not None and beam.value == solution.answer):
        return EquationTrial(beam, rank, (), is_chosen)
    return EquationTrial(beam, rank, _obstacles(beam, rank, solution), is_chosen)


def _in_plain_signs(text: str, story: Story) -> str:
    """An equation as a pupil writes it, such as `£80 − 25% of £80 = £60`, as `parse` takes it."""

    def minutes(time: re.Match[str]) -> str:
        value = read_clock_time(time[0], story.clock_times)
        if value not in story.clock_times:
            raise InputError(
                f"“{time[0]}” is not one of the story's times of day. Write a length of time in "
                "minutes, such as 90 or 1 × 60 + 30."
            )
        return str(value)

    text = re.sub(r"^\s*(?:[a-z]+|\?)\s*=", "", text, flags=re.IGNORECASE).partition("=")[0]
    text = re.sub(f"[{CURRENCY_SIGNS}°]", "", text)
    if story.clock_times:
        text = _TIME_OF_DAY.sub(minutes, text)
    text = re.sub(r"(?<![\d.])(?:\d{1,9} \d{1,9}/[1-9]\d{0,8}|\d{0,9}[¼-¾⅐-⅞])", _improper, text)
    text = _PERCENTAGE.sub(r"(\1 / 100)", text)
    return re.sub(r"\bof\b", "*", text, flags=re.IGNORECASE)


def _improper(mixed_number: re.Match[str]) -> str:
    return f"({read_number(mixed_number[0])})"


def _obstacles(beam: Beam, rank: int | None, solution: Solution) -> tuple[Obstacle, ...]:
    chosen, weights = solution.chosen, solution.profile.verifier
    is_kept = beam.verdict is Verdict.KEPT
    # A kept equation needs no probability to beat an answer that the filter dropped too.
    must_outrank = chosen is not None and (chosen.verdict is Verdict.KEPT or not is_kept)
    obstacles = []
    if beam.model_probability == 0:
        obstacles.append(Obstacle.LANGUAGE)
    elif chosen and must_outrank:
        pair = (beam.equation, chosen.equation)
        before = (beam.model_probability, chosen.model_probability)
        own, rival = Verifier(solution.story).reweighed(pair, before, weights)
        if own <= rival:
            obstacles.append(Obstacle.MODEL if before[0] <= before[1] else Obstacle.VERIFIER)
        elif rank is None:
            obstacles.append(Obstacle.SEARCH)
    elif rank is None:
        obstacles.append(Obstacle.FEW_BEAMS)
    if not is_kept:
        obstacles.append(Obstacle.NO_VALUE if beam.value is None else Obstacle.FILTER)
    return tuple(obstacles)
