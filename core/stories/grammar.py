"""The symbols that a model writes, and which of them may come next.

Training and decoding both spread probability over the allowed symbols alone, so every beam is a
valid equation over numbers that exist, and the probabilities of all equations sum to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .equations import BASIC, Equation, Function, Operator, symbols
from .masking import MAX_QUANTITIES, Story
from .numbers.constants import CONSTANT_SYMBOLS, CUED_CONSTANT_SYMBOLS

END = "end"
PLACEHOLDERS = tuple(f"n{index}" for index in range(MAX_QUANTITIES))


@dataclass(frozen=True)
class EquationLanguage:
    """What a model can write. A model's manifest stores it."""

    operators: tuple[str, ...]
    max_operands: int
    max_depth: int = 2  # of brackets inside brackets
    functions: tuple[str, ...] = ()  # by their opening symbols, such as "sqrt("
    constants: tuple[str, ...] = ()
    constants_need_cues: bool = False  # 7 only in a story of weeks and days
    covers_syllabus: bool = False  # and so needs its stories read that way; see `mask`


RECIPE_LANGUAGE = EquationLanguage(tuple(operator.value for operator in BASIC), max_operands=3)
"""The original recipe: up to three of the story's own numbers under + - * /."""

ARITHMETIC_LANGUAGE = EquationLanguage(
    tuple(operator.value for operator in Operator if operator is not Operator.POWER),
    max_operands=6,
    constants=CUED_CONSTANT_SYMBOLS,
    constants_need_cues=True,
)
"""The language of a model whose manifest says `extended` and lists no language of its own."""

SYLLABUS_LANGUAGE = EquationLanguage(
    tuple(operator.value for operator in Operator),
    max_operands=16,
    max_depth=4,
    functions=tuple(function.opening for function in Function),
    constants=CONSTANT_SYMBOLS,
    covers_syllabus=True,
)
"""The language of `base`, for the syllabus of ages 8 to 13."""

_LIST_OPENINGS = tuple(function.opening for function in Function if not function.is_root)


@dataclass(frozen=True)
class Grammar:
    """A language, narrowed to the operands of one story."""

    language: EquationLanguage
    operands: tuple[str, ...]

    @classmethod
    def of(cls, story: Story, language: EquationLanguage) -> "Grammar":
        """The grammar for one story."""
        constants = language.constants
        if language.constants_need_cues:
            constants = tuple(dict.fromkeys(str(constant.value) for constant in story.constants))
        return cls(language, PLACEHOLDERS[: len(story.quantities)] + constants)

    def allowed(self, written: Sequence[str]) -> tuple[str, ...]:
        """The symbols that may follow `written`. Whichever is chosen, the equation can be ended."""
        language = self.language
        brackets = _open_brackets(written)
        # A list such as `gcd(` needs a second argument, so one operand is saved for it.
        saved = sum(bracket in _LIST_OPENINGS for bracket in brackets)
        spare = language.max_operands - saved - sum(symbol in self.operands for symbol in written)

        follows_an_operand = bool(written) and (written[-1] in self.operands or written[-1] == ")")
        if not follows_an_operand:
            if len(brackets) < language.max_depth and spare >= 2:
                return (*self.operands, "(", *language.functions)
            return self.operands

        if len(written) > 1 and written[-2] == "(":  # a bracket holds an operation
            return language.operators
        operators = language.operators if spare else ()
        if not brackets:
            return (*operators, END)
        if brackets[-1] in _LIST_OPENINGS:
            return (*operators, ",")
        if brackets[-1] == "," and spare:
            return (*operators, ",", ")")
        return (*operators, ")")

    def accepts(self, equation: Equation) -> bool:
        """Whether a model with this grammar can write the equation as it is spelled."""
        written = spelling(equation)
        return all(symbol in self.allowed(written[:at]) for at, symbol in enumerate(written))


def _open_brackets(written: Sequence[str]) -> list[str]:
    """The opening symbol of each open bracket, or "," for a list that has had its first comma."""
    brackets: list[str] = []
    for symbol in written:
        if symbol.endswith("("):
            brackets.append(symbol)
        elif symbol == ")":
            brackets.pop()
        elif symbol == ",":
            brackets[-1] = ","
    return brackets


def spelling(equation: Equation) -> tuple[str, ...]:
    """The symbols that a model writes for an equation."""
    return (*symbols(equation), END)
