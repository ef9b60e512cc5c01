"""One drawing of a scene: its values, and the equation that gives one quantity from others."""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from ...algebra.equivalence import identity
from ...algebra.parsing import parse
from ...equations import (
    Equation,
    Operation,
    Operator,
    Placeholder,
    evaluate,
    operands,
    placeholders,
)
from .scene import Scene
from .wording import Wording

_INVERSE = {
    Operator.ADD: Operator.SUBTRACT,
    Operator.SUBTRACT: Operator.ADD,
    Operator.MULTIPLY: Operator.DIVIDE,
    Operator.DIVIDE: Operator.MULTIPLY,
}


@dataclass(frozen=True)
class World:
    """Quantities go by their place in the scene, and stand in equations as placeholders."""

    values: dict[int, Fraction]  # of the quantities that are present
    definitions: dict[int, Equation]
    keys: dict[int, Fraction | None]  # see `identity`

    @classmethod
    def draw(cls, scene: Scene, wording: Wording, rng: random.Random) -> "World":
        """Draw a scene's free quantities at random, and compute the others from them."""
        places = {fact.name: place for place, fact in enumerate(scene.facts)}
        values = {
            place: rng.choice(fact.values)
            for place, fact in enumerate(scene.facts)
            if fact.values and not (fact.optional and rng.random() < 0.55)
        }
        drawn = [values.get(place, Fraction(0)) for place in places.values()]
        expanded: dict[int, Equation] = {place: Placeholder(place) for place in values}
        definitions = {}
        for place, fact in enumerate(scene.facts):
            if fact.values:
                continue
            text = re.sub(r"[a-z]\w*", lambda m: f"n{places[m[0]]}", wording.say(fact.definition))
            whole = parse(text)
            definition = substitute(whole, {known: Placeholder(known) for known in values})
            if definition is None or (definition != whole and not fact.optional):
                continue
            full = substitute(definition, expanded)
            value = evaluate(full, drawn) if full else None
            if full and value is not None:
                values[place], definitions[place], expanded[place] = value, definition, full
        return cls(values, definitions, {p: identity(full) for p, full in expanded.items()})

    def solutions(self, told: Collection[int]) -> dict[int, Equation]:
        """The shortest equation over the told quantities, for each quantity that they decide."""
        known: dict[int, Equation] = {place: Placeholder(place) for place in told}
        sums = self._signed_sums(told)
        known = {p: sums[key] for p, key in self.keys.items() if key in sums} | known
        for _ in range(3):
            for place, definition in self.definitions.items():
                for unknown, equation in _rearrangements(place, definition):
                    if not placeholders(equation) <= known.keys():
                        continue
                    found = substitute(equation, known)
                    if found and (unknown not in known or _size(found) < _size(known[unknown])):
                        known[unknown] = found
        return known

    def _signed_sums(self, told: Collection[int]) -> dict[Fraction | None, Equation]:
        sums: dict[Fraction | None, Equation] = {}
        keys = {place: int(self.keys[place] or 0) for place in told}
        wanted = set(self.keys.values())
        for size in (1, 2, 3, 4):
            for places in combinations(sorted(told), size):
                for signs in product((1, -1), repeat=size):
                    key = sum(sign * keys[p] for sign, p in zip(signs, places, strict=True))
                    if key in wanted and key not in sums and 1 in signs:
                        (_, first), *rest = sorted(zip(signs, places, strict=True), reverse=True)
                        equation: Equation = Placeholder(first)
                        for sign, place in rest:
                            operator = Operator.ADD if sign > 0 else Operator.SUBTRACT
                            equation = Operation(operator, equation, Placeholder(place))
                        sums[Fraction(key)] = equation
        return sums


def substitute(equation: Equation, known: dict[int, Equation]) -> Equation | None:
    """Put the known equations in. A term of a sum that holds an unknown one drops out."""
    if not isinstance(equation, Operation):
        return known.get(equation.index) if isinstance(equation, Placeholder) else equation
    left, right = substitute(equation.left, known), substitute(equation.right, known)
    if left and right:
        return Operation(equation.operator, left, right)
    return left if equation.operator.precedence == 1 else None


def _size(equation: Equation) -> int:
    return len(operands(equation))


def _rearrangements(place: int, definition: Equation) -> list[tuple[int, Equation]]:
    """`place = definition`, solved for each of its quantities in turn."""

    def isolate(side: Equation, other: Equation) -> list[tuple[int, Equation]]:
        if isinstance(side, Placeholder):
            return [(side.index, other)]
        if not isinstance(side, Operation) or side.operator not in _INVERSE:
            return []
        undo = _INVERSE[side.operator]
        commutes = side.operator in (Operator.ADD, Operator.MULTIPLY)
        right = (undo, other, side.left) if commutes else (side.operator, side.left, other)
        return isolate(side.left, Operation(undo, other, side.right)) + isolate(
            side.right, Operation(*right)
        )

    return [(place, definition), *isolate(definition, Placeholder(place))]
