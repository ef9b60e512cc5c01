"""From a worked solution to labels: which number of the story does each literal stand for?

A data set's solution is written with values: `48 / 2 = 24`, then `48 + 24 = 72`. A value may be a
number of the story, the result of an earlier step, a constant, or something that the writer worked
out silently, such as .2 for 20%. A small beam search tries these readings, and prefers those that
use the most numbers and steps. Equally good readings are all kept, for training to weigh.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations, product

from ..equations import (
    BASIC,
    Equation,
    Literal,
    Operation,
    Operator,
    Placeholder,
    evaluate,
    parts,
    placeholders,
    with_parts,
)
from ..grammar import Grammar
from ..masking import Story
from ..numbers.constants import cued_meanings
from .binding import is_a_quotient_of_literals
from .equivalence import identity
from .parsing import parse
from .tidying import ONE, tidied

MAX_LABELS = 3
BEAM_WIDTH = 16

# A reading earns 100 for each number or step that it uses, and pays these costs.
REWARD = 100
SHORTHAND_COST = 2
CONSTANT_COST = 10
GUESS_COST = 170  # of a silent operation: worth it only if both its terms are otherwise unused

HUNDRED = Literal(Fraction(100))
_PARTS = (2, 4, 10, 100)  # .5 is often written for "÷ 2"
_NEEDS_NO_CUE = {Fraction(value) for value in (0, 1, 2, 3, 4, 5, 6, 7, 10, 12, 100)}


@dataclass(frozen=True)
class _Term:
    """One reading of a value."""

    value: Fraction
    equation: Equation
    uses: frozenset[str] = frozenset()  # the placeholders and earlier steps behind it
    cost: int = 0
    is_guessed: bool = False


_Reading = tuple[_Term, ...]
"""One way to read the steps so far: a term for each."""


def labels_from_steps(
    steps: Sequence[Equation], story: Story, grammar: Grammar, *, guess: bool = False
) -> list[Equation]:
    """The best equations over the story's placeholders that compute the last of `steps`.

    `steps` are equations over literal numbers. `guess` is for a solution that may leave steps out:
    a value with no other source may then be one operation on known values, provided that the label
    uses every number of the story. The list is empty if `grammar` can write no such equation.
    """
    reader = _StepReader(story, grammar, guess)
    readings: list[_Reading] = [()]
    for number, step in enumerate(steps, 1):
        longer = [
            (*reading, term)
            for reading in readings
            for term in reader.read(reader.with_whole_fractions(step), reading)
        ]
        if longer:  # the answer may not need a step that cannot be read
            readings = sorted(longer, key=_score, reverse=True)[:BEAM_WIDTH]
        elif number == len(steps):
            return []

    stated = set(story.numbers) - {Fraction(1)}
    labels: dict[Fraction | None, Equation] = {}
    best_score = None
    for reading in sorted(readings, key=_final_score, reverse=True):
        if best_score is not None and _final_score(reading) < best_score:
            break
        label = tidied(reading[-1].equation)
        used = {story.numbers[index] for index in placeholders(label)}
        is_doubtful = reading[-1].is_guessed and not stated <= used
        if used and not is_doubtful and grammar.accepts(label):
            best_score = _final_score(reading)
            labels.setdefault(identity(label), label)
    return list(labels.values())[:MAX_LABELS]


def _score(terms: Sequence[_Term]) -> int:
    used = frozenset[str]().union(*(term.uses for term in terms))
    return REWARD * len(used) - sum(term.cost for term in terms)


def _final_score(reading: _Reading) -> int:
    """Only what the last step is built from counts."""
    return REWARD * len(reading[-1].uses) - sum(term.cost for term in reading)


def _joined(value: Fraction, equation: Equation, terms: Sequence[_Term]) -> _Term:
    return _Term(
        value,
        equation,
        frozenset[str]().union(*(term.uses for term in terms)),
        sum(term.cost for term in terms),
        any(term.is_guessed for term in terms),
    )


class _StepReader:
    def __init__(self, story: Story, grammar: Grammar, guess: bool) -> None:
        self.guess = guess
        self.stated = list(_stated_terms(story))
        self.constants = list(_constant_terms(story, grammar, needs_cues=guess))
        implied = {Fraction(constant.value) for constant in story.constants}
        self.implied = [term for term in self.constants if term.value in implied]
        self.has_cue_for_two = bool(cued_meanings("2", story.prompt))
        self.numbers = story.numbers
        self.has_dozens = "dozen" in story.text

    def with_whole_fractions(self, part: Equation) -> Equation:
        """Write the story's two thirds as one literal, in `2 / 3` and in `12 * 2 / 3`."""
        part = with_parts(part, [self.with_whole_fractions(child) for child in parts(part)])
        if not isinstance(part, Operation) or part.operator is not Operator.DIVIDE:
            return part
        left = part.left
        if isinstance(left, Operation) and left.operator is Operator.MULTIPLY:
            fraction = self._as_fraction(Operation(Operator.DIVIDE, left.right, part.right))
            return Operation(Operator.MULTIPLY, left.left, fraction) if fraction else part
        return self._as_fraction(part) or part

    def _as_fraction(self, quotient: Operation) -> Literal | None:
        value = evaluate(quotient, ()) if is_a_quotient_of_literals(quotient) else None
        if value is None or value.denominator == 1 or quotient.right == HUNDRED:
            return None
        terms = [evaluate(term, ()) for term in parts(quotient)]
        is_in_lowest_terms = terms[0] == value.numerator
        if value in self.numbers and is_in_lowest_terms:
            return Literal(value)
        is_known = value in self.numbers or 1 - value in self.numbers
        return Literal(value) if is_known and not set(terms) <= set(self.numbers) else None

    def read(self, part: Equation, reading: _Reading) -> list[_Term]:
        """The best ways to read one part of a step, after the earlier steps' `reading`."""
        value = evaluate(part, ())
        if value is None:
            return []
        if isinstance(part, Literal):
            return self._read_value(value, reading)

        choices = [self.read(child, reading) for child in parts(part)]
        if len(choices) > 2:  # a long list would have too many combinations
            choices = [options[:1] for options in choices]
        terms = [
            _joined(value, with_parts(part, [child.equation for child in children]), children)
            for children in product(*choices)
        ]
        if self.has_dozens and Literal(Fraction(12)) in parts(part):  # 3 * 12 for "3 dozen"
            terms += [term for term in self.stated if term.value == value]
        return sorted(terms, key=lambda term: _score([*reading, term]), reverse=True)[:BEAM_WIDTH]

    def _read_value(self, wanted: Fraction, reading: _Reading) -> list[_Term]:
        results = [
            replace(term, uses=term.uses | {f"step {number}"}, cost=0)
            for number, term in enumerate(reading)
        ]
        known = [*reversed(results), *self.stated]
        sourced = [term for term in known if term.value == wanted]
        constants = [term for term in self.constants if term.value == wanted]
        if wanted == 2 and sourced and self.has_cue_for_two:
            # In a story of 2 gardens, the 2 of a perimeter is as likely as the stated 2 again.
            constants = [replace(term, cost=0) for term in constants]
        if sourced or not self.guess:
            return sourced + constants
        others = known if constants else known + self.implied
        return [*constants, *_roundings(wanted, results), *_guesses(wanted, others)]


def _stated_terms(story: Story) -> Iterator[_Term]:
    """The story's numbers, and their shorthands: .2, 1.2 and .8 for 20%, or 2 for a half."""
    for index, quantity in enumerate(story.quantities):
        number, following = Placeholder(index), story.text[quantity.end :].lstrip(" -")
        uses = frozenset([str(number)])
        yield _Term(quantity.value, number, uses)
        shorthands = []
        if following.startswith(("%", "percent", "per cent")):
            shorthands = [f"{number} / 100", f"1 + {number} / 100", f"1 - {number} / 100"]
        elif following.startswith(("cent", "¢")):
            shorthands = [f"{number} / 100"]
        elif 0 < quantity.value < 1:
            shorthands = [f"1 / {number}", f"1 - {number}"]
        for position, shorthand in enumerate(map(parse, shorthands), 1):
            value = evaluate(shorthand, story.numbers)
            if value is not None:
                yield _Term(value, shorthand, uses, SHORTHAND_COST * position)


def _constant_terms(story: Story, grammar: Grammar, *, needs_cues: bool) -> Iterator[_Term]:
    for symbol in grammar.operands[len(story.quantities) :]:
        constant = parse(symbol)
        value = evaluate(constant, ())
        if value is None:
            continue
        if not needs_cues or value in _NEEDS_NO_CUE or cued_meanings(symbol, story.prompt):
            yield _Term(value, constant, cost=CONSTANT_COST)
    for part in _PARTS:
        share = Operation(Operator.DIVIDE, ONE, Literal(Fraction(part)))
        yield _Term(Fraction(1, part), share, cost=CONSTANT_COST)


def _roundings(wanted: Fraction, results: Sequence[_Term]) -> Iterator[_Term]:
    """An earlier quotient, rounded down or up to `wanted`."""
    for result in results:
        quotient = result.equation
        is_quotient = isinstance(quotient, Operation) and quotient.operator is Operator.DIVIDE
        if is_quotient and wanted.denominator == 1 and 0 < abs(wanted - result.value) < 1:
            operator = Operator.DIVIDE_UP if wanted > result.value else Operator.DIVIDE_DOWN
            yield replace(result, value=wanted, equation=Operation(operator, *parts(quotient)))


def _guesses(wanted: Fraction, known: Sequence[_Term]) -> Iterator[_Term]:
    """Each single operation on known values that gives `wanted`."""
    target = float(wanted)
    sized = [(term, float(term.value)) for term in known if term.value]
    for (left, a), (right, b) in permutations(sized, 2):
        for operator, rough in zip(BASIC, (a + b, a - b, a * b, a / b), strict=True):
            is_near = abs(rough - target) < 1e-6  # floats first, since fractions are slow
            if is_near and operator.apply(left.value, right.value) == wanted:
                equation = Operation(operator, left.equation, right.equation)
                term = _joined(wanted, equation, [left, right])
                yield replace(term, cost=term.cost + GUESS_COST, is_guessed=True)
