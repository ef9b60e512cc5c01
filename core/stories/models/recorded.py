"""Solutions of the built-in examples from the shipped runs, which need no model loaded."""

from collections.abc import Sequence
from functools import cache

from ...storage.runs import Run, load_run
from ..algebra.equivalence import identity
from ..algebra.parsing import parse
from ..datasets import public
from ..equations import Equation
from ..filters import Filter
from ..masking import Story
from ..solution import Solution, decide
from . import catalogue
from .proposals import Proposal, Search


def recorded_solution(story: Story, model: str, choice: Filter) -> Solution | None:
    """None unless the story is an example, as it is read by default, and the model is shipped."""
    example = next((p for p in public.examples() if p.text == story.text), None)
    if example is None or model not in catalogue.SHIPPED:
        return None
    profile = catalogue.profile(model)
    story = story.read_again(for_syllabus=profile.language.covers_syllabus)
    if story != profile.mask(example.text):
        return None
    candidates = example_run(model).candidates
    proposals = []
    for row in candidates[candidates["id"] == example.id].to_dict("records"):
        also = tuple(parse(spelled) for spelled in row["also"].split("; ") if spelled)
        proposals.append(Proposal(parse(row["label"]), row.get("model_score", row["score"]), also))
    return decide(story, Search(tuple(proposals)), choice, profile)


def recorded_probabilities(
    story: Story, model: str, equations: Sequence[Equation]
) -> list[float] | None:
    """As `recorded_solution`. An equation that is not among the recorded beams has 0."""
    solution = recorded_solution(story, model, Filter.NONE)
    if solution is None:
        return None
    beams = {identity(beam.equation): beam.model_probability for beam in solution.beams}
    return [beams.get(identity(equation), 0.0) for equation in equations]


@cache
def opening_example() -> public.Problem:
    """A story of two steps that the default model solves, for the Solver page to open on."""
    items = example_run(catalogue.DEFAULT).items
    solved = set(items.loc[items["correct"] & (items["operands"] == 3), "id"])
    return max(public.examples(), key=lambda p: (p.id in solved, p.kind == "multistep"))


@cache
def example_run(model: str) -> Run:
    """A shipped model's recorded run on the built-in examples."""
    return load_run("stories", "examples", model)
