"""Why the solver did not answer with the equation that a person typed."""

from dataclasses import dataclass
from enum import StrEnum

from ..algebra.binding import bind
from ..algebra.equivalence import canonical, identity
from ..algebra.parsing import parse
from ..filters import Verdict
from ..models.proposals import Model, Proposal
from ..models.verifier import Verifier
from ..solution import Beam, Solution, judged_beam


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
        "The search missed it: the model likes it better than the chosen equation, but the beam "
        "pruned it before it was finished."
    )
    FEW_BEAMS = (
        "It is not among the beams, and the filter kept none of those. A wider search might have "
        "found it."
    )
    VERIFIER = "The model likes it better, but the verifier's checks put it below the chosen one."
    FILTER = "The filter drops its value, so it cannot be the answer under this filter."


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
    equation = bind(parse(text), story.numbers)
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
        obstacles.append(Obstacle.FILTER)
    return tuple(obstacles)
