"""The formulas of one story: what they decide, the equation for an unknown, and values that fit."""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from ....algebra.parsing import parse
from ....equations import (
    Call,
    Equation,
    Function,
    Literal,
    Operation,
    Operator,
    Placeholder,
    compute,
    operands,
    parts,
    placeholders,
    with_parts,
)
from .phrasing import Phrasing
from .scene import SyllabusScene

_NAME = re.compile(rf"\b(?!(?:pi|{'|'.join(Function)})\b)[a-z]+\d*")
_UNDO = {
    Operator.ADD: Operator.SUBTRACT,
    Operator.SUBTRACT: Operator.ADD,
    Operator.MULTIPLY: Operator.DIVIDE,
    Operator.DIVIDE: Operator.MULTIPLY,
}
_ROOTS: dict[Equation, Function] = {
    Literal(Fraction(2)): Function.SQUARE_ROOT,
    Literal(Fraction(3)): Function.CUBE_ROOT,
}
MAX_DENOMINATOR = 100


@dataclass(frozen=True)
class Formula:
    """One quantity in terms of others. Placeholder K of the equation stands for `inputs[K]`."""

    name: str
    equation: Equation
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Derivation:
    """How a quantity follows from the told ones, which are its placeholders."""

    equation: Equation
    passes: frozenset[str]  # every quantity on the way, with the told ones and itself


class Relations:
    """A scene's formulas, once the story's wording has chosen among them."""

    def __init__(self, scene: SyllabusScene, phrasing: Phrasing) -> None:
        self.scene, self.phrasing = scene, phrasing
        self.signs = {name: sign for name, sign, _ in scene.formulas if sign != "<-"}
        self.conditions = [_formula("", phrasing.expand(text)) for text in scene.conditions]
        self.definitions: dict[str, Formula] = {}
        self.formulas: list[Formula] = []  # the written ones first, so that they win a tie
        for name, sign, text in scene.formulas:
            self.formulas.append(_formula(name, phrasing.expand(text)))
            if sign != "<-":
                self.definitions[name] = self.formulas[-1]
        for definition in self.definitions.values():
            self.formulas += _inverses(definition)
        self.ranges: dict[str, list[str]] = {}

    def decided(self, told: Collection[str]) -> set[str]:
        """The told quantities, and all that follow from them."""
        known = set(told)
        while True:
            more = {f.name for f in self.formulas if known.issuperset(f.inputs)} - known
            if not more:
                return known
            known |= more

    def derive(self, asked: str, told: list[str]) -> Derivation:
        """The shortest equation for `asked`, which `told` must decide."""
        known = {name: Derivation(Placeholder(i), frozenset([name])) for i, name in enumerate(told)}
        sizes = dict.fromkeys(told, 1)
        has_changed = True
        while has_changed:
            has_changed = False
            for formula in self.formulas:
                if not all(name in known for name in formula.inputs):
                    continue
                sources = [known[name] for name in formula.inputs]
                equation = filled(formula.equation, [source.equation for source in sources])
                size = len(operands(equation))
                if formula.name not in known or size < sizes[formula.name]:
                    passes = frozenset([formula.name]).union(*(s.passes for s in sources))
                    known[formula.name], sizes[formula.name] = Derivation(equation, passes), size
                    has_changed = True
        return known[asked]

    def draw(self, names: Collection[str], rng: random.Random) -> dict[str, Fraction] | None:
        """Values for `names`. None if one comes out silly, as half a person does."""
        values: dict[str, Fraction] = {}

        def result(formula: Formula) -> Fraction:
            return compute(formula.equation, [value_of(name) for name in formula.inputs])

        def value_of(name: str) -> Fraction:
            if name in self.definitions and name not in values:
                values[name] = result(self.definitions[name])
            elif name not in values:
                values[name] = rng.choice(_values_in(rng.choice(self._ranges_of(name))))
            return values[name]

        try:
            fits = all(self._is_sensible(name, value_of(name)) for name in sorted(names))
            return values if fits and all(result(c) > 0 for c in self.conditions) else None
        except ArithmeticError:
            return None

    def _ranges_of(self, name: str) -> list[str]:
        if name not in self.ranges:
            text = self.scene.ranges.get(name) or self.scene.ranges[name.rstrip("0123456789")]
            self.ranges[name] = self.phrasing.expand(text).split()
        return self.ranges[name]

    def _is_sensible(self, name: str, value: Fraction) -> bool:
        if value == 0 or (value < 0 and "signed" not in self.scene.flags):
            return False
        match self.signs.get(name):
            case "=":
                return value.denominator == 1 and value != 1
            case "=.":
                return has_two_decimals_at_most(value) and value != 1
            case "=/":
                return value.denominator <= MAX_DENOMINATOR
        return True


def has_two_decimals_at_most(value: Fraction) -> bool:
    """Whether a value could be a price."""
    return (value * 100).denominator == 1


def filled(equation: Equation, inputs: list[Equation]) -> Equation:
    """The equation with `inputs[K]` in the place of placeholder K."""
    if isinstance(equation, Placeholder):
        return inputs[equation.index]
    return with_parts(equation, [filled(part, inputs) for part in parts(equation)])


@lru_cache(maxsize=1024)
def _values_in(text: str) -> tuple[Fraction, ...]:
    """The values of `20..90/5`, or the one value of `3/4`."""
    if ".." not in text:
        return (Fraction(text),)
    span, _, written_step = text.partition("/")
    low, high = map(Fraction, span.split(".."))
    step = Fraction(written_step or 1)
    return tuple(low + step * count for count in range((high - low) // step + 1))


@lru_cache(maxsize=4096)
def _formula(name: str, text: str) -> Formula:
    inputs = tuple(dict.fromkeys(_NAME.findall(text)))
    return Formula(name, parse(_NAME.sub(lambda m: f"n{inputs.index(m[0])}", text)), inputs)


@lru_cache(maxsize=4096)
def _inverses(formula: Formula) -> tuple[Formula, ...]:
    """The formula solved for each input that occurs once. Its result takes that input's place."""
    inverses = []
    for index, name in enumerate(formula.inputs):
        if operands(formula.equation).count(Placeholder(index)) == 1:
            inputs = tuple(formula.name if other == name else other for other in formula.inputs)
            solved = _isolate(index, formula.equation, Placeholder(index))
            if solved:
                inverses.append(Formula(name, solved, inputs))
    return tuple(inverses)


def _isolate(index: int, side: Equation, other: Equation) -> Equation | None:
    """Solve `side = other` for a placeholder of `side`, by undoing one operation at a time."""
    if isinstance(side, Placeholder):
        return other
    if not isinstance(side, Operation):
        return None
    is_left = index in placeholders(side.left)
    if side.operator is Operator.POWER and is_left and side.right in _ROOTS:
        return _isolate(index, side.left, Call(_ROOTS[side.right], (other,)))
    if side.operator not in _UNDO:
        return None
    if is_left:
        return _isolate(index, side.left, Operation(_UNDO[side.operator], other, side.right))
    if side.operator in (Operator.ADD, Operator.MULTIPLY):
        return _isolate(index, side.right, Operation(_UNDO[side.operator], other, side.left))
    return _isolate(index, side.right, Operation(side.operator, side.left, other))
