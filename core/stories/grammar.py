"""The symbols that a model writes, and which of them may come next.

Training and decoding both spread probability over the allowed symbols alone, so every beam is a
valid equation over numbers that exist, and the probabilities of all equations sum to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .equations import BASIC, Equation, Operator, symbols
from .masking import MAX_QUANTITIES, Story
from .numbers.constants import CONSTANTS

END = "end"
PLACEHOLDERS = tuple(f"n{index}" for index in range(MAX_QUANTITIES))
LITERALS = tuple(str(value) for value in sorted({constant.value for constant in CONSTANTS}))
SYMBOLS = (END, "(", ")", *(operator.value for operator in Operator), *PLACEHOLDERS, *LITERALS)
MAX_DEPTH = 2


@dataclass(frozen=True)
class Grammar:
    operands: tuple[str, ...]
    operators: tuple[str, ...]
    max_operands: int

    @classmethod
    def of(cls, story: Story, *, extended: bool) -> "Grammar":
        """The recipe's language, or the extended one: constants, remainders, longer equations."""
        own = PLACEHOLDERS[: len(story.quantities)]
        if not extended:
            return cls(own, tuple(operator.value for operator in BASIC), 3)
        implied = tuple(dict.fromkeys(str(constant.value) for constant in story.constants))
        return cls(own + implied, tuple(operator.value for operator in Operator), 6)

    def allowed(self, written: Sequence[str]) -> tuple[str, ...]:
        """What may follow. Whatever is chosen, the equation can still be finished."""
        room = self.max_operands - sum(symbol in self.operands for symbol in written)
        depth = written.count("(") - written.count(")")
        if not written or written[-1] == "(" or written[-1] in self.operators:
            return (*self.operands, "(") if depth < MAX_DEPTH and room >= 2 else self.operands
        if len(written) > 1 and written[-2] == "(":  # a bracket holds an operation
            return self.operators
        return (*(self.operators if room else ()), ")" if depth else END)

    def accepts(self, equation: Equation) -> bool:
        written = spelling(equation)
        return all(symbol in self.allowed(written[:at]) for at, symbol in enumerate(written))


def spelling(equation: Equation) -> tuple[str, ...]:
    """The symbols that a model writes for an equation."""
    return (*symbols(equation), END)
