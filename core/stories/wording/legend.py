"""What the unusual signs and the unstated constants of some equations mean."""

from collections.abc import Sequence

from ..equations import Equation, Literal, operands
from ..masking import Story
from ..numbers.constants import explain
from ..numbers.notation import signs_in, written_symbol


def legend(story: Story, equations: Sequence[Equation]) -> dict[str, str]:
    """Each sign or constant as it is shown, with its meaning. The signs come first."""
    leaves = [operand for equation in equations for operand in operands(equation)]
    constants = [str(operand) for operand in leaves if isinstance(operand, Literal)]
    meanings = {}
    for symbol in constants:
        shown = written_symbol(symbol)
        meanings[shown] = explain(symbol, story.prompt).removeprefix(f"{shown}, ")
    return signs_in(equations) | meanings
