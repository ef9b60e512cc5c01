"""A solved story with other numbers in it, which needs no model: the model never sees a number."""

from collections.abc import Sequence

from ..filters import Filter
from ..models.proposals import Proposal, Search
from ..solution import Solution, decide


def with_other_numbers(solution: Solution, numbers: Sequence[int]) -> Solution:
    """The solution of the same story, with `numbers` in place of its own whole numbers.

    The masked story stays the same, so the model proposes the same equations. Their values, the
    verifier's checks and the filter's choice are all worked out again.
    """
    text = "".join(
        segment.text if segment.index is None else str(numbers[segment.index])
        for segment in solution.story.segments()
    )
    proposals = [Proposal(b.equation, b.model_probability, b.also) for b in solution.beams]
    story = solution.profile.mask(text)
    return decide(story, Search(tuple(proposals)), Filter.AUTO, solution.profile)
