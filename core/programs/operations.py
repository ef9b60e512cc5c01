"""Every operation, declared once. The executor, the hints and the manual all read this table.

MathQA (Amini et al., 2019) names its operations but defines none, so the meanings are those that
fit its training and dev programs. Its spellings (`reminder`, `circumface`) are kept.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from math import pi
from typing import Any

from . import arithmetic as calc
from .arithmetic import Value


class Category(StrEnum):
    """MathQA's six kinds of problem. Each operation belongs to one of them."""

    GENERAL = "general"
    GAIN = "gain"
    PHYSICS = "physics"
    GEOMETRY = "geometry"
    PROBABILITY = "probability"
    OTHER = "other"

    @property
    def position(self) -> int:
        """Its place in this list, from 0. That is also the number of its decoder."""
        return list(Category).index(self)


@dataclass(frozen=True)
class OperationDefinition:
    """One operation: how it is written, explained and computed."""

    name: str
    category: Category
    arguments: tuple[str, ...]
    formula: str
    wording: str  # the explanation, with a {slot} for each argument
    compute: Callable[..., Value]

    @property
    def signature(self) -> str:
        """Such as `add(a, b)`."""
        return f"{self.name}({', '.join(self.arguments)})"

    def explain(self, *shown: str) -> str:
        """One line in plain words, about the given values or else the arguments' names."""
        return self.wording.format_map(
            dict(zip(self.arguments, shown or self.arguments, strict=True))
        )


# Each row: signature, formula, explanation, function.
# fmt: off
_TABLE: dict[Category, list[tuple[str, str, str, Any]]] = {
    Category.GENERAL: [
        ("add(a, b)", "a + b", "the sum of {a} and {b}", lambda a, b: a + b),
        ("subtract(a, b)", "a − b", "{a} minus {b}", lambda a, b: a - b),
        ("multiply(a, b)", "a × b", "{a} times {b}", lambda a, b: a * b),
        ("divide(a, b)", "a / b", "{a} divided by {b}", lambda a, b: a / b),
        ("power(a, b)", "a ^ b", "{a} to the power of {b}", calc.power),
        ("sqrt(x)", "√x", "the square root of {x}", calc.root),
        ("log(x)", "log₂ x", "the logarithm of {x} to base 2", calc.logarithm),
        ("factorial(n)", "n!", "the product of 1 to {n}", calc.factorial),
        ("gcd(a, b)", "gcd(a, b)", "the greatest common divisor of {a} and {b}", calc.gcd),
        ("lcm(a, b)", "lcm(a, b)", "the least common multiple of {a} and {b}", calc.lcm),
        ("max(a, b)", "max(a, b)", "the larger of {a} and {b}", max),
        ("min(a, b)", "min(a, b)", "the smaller of {a} and {b}", min),
        ("reminder(a, b)", "a mod b", "the remainder of {a} divided by {b}", lambda a, b: a % b),
        ("negate(x)", "−x", "{x} with its sign changed", lambda x: -x),
        ("inverse(x)", "1 / x", "one over {x}", lambda x: 1 / x),
        ("round(x)", "round(x)", "the whole number nearest to {x}", calc.nearest_whole),
        ("floor(x)", "⌊x⌋", "{x} rounded down", calc.floor),
        ("sum_consecutive_number(a, b)", "(a + b)(b − a + 1) / 2",
         "the sum of the whole numbers from {a} to {b}", lambda a, b: (a + b) * (b - a + 1) / 2),
    ],
    Category.GEOMETRY: [
        ("sine(x)", "sin x", "the sine of {x} radians", math.sin),
        ("cosine(x)", "cos x", "the cosine of {x} radians", math.cos),
        ("tangent(x)", "tan x", "the tangent of {x} radians", math.tan),
        ("radians_to_degree(x)", "180x / π", "{x} radians in degrees", math.degrees),
        ("degree_to_radians(x)", "πx / 180", "{x} degrees in radians", math.radians),
        ("circle_area(r)", "πr²", "the area of a circle of radius {r}", lambda r: pi * r * r),
        ("circumface(r)", "2πr", "the circumference of a circle of radius {r}",
         lambda r: 2 * pi * r),
        ("circle_arc(angle, r)", "2πr × angle / 360",
         "the length of an arc of {angle} degrees and radius {r}",
         lambda angle, r: pi * r * angle / 180),
        ("semi_circle_perimiter(r)", "πr + 2r", "the perimeter of a semicircle of radius {r}",
         lambda r: (pi + 2) * r),
        ("circle_sector_area(r, angle)", "πr² × angle / 360",
         "the area of a sector of radius {r} and {angle} degrees",
         lambda r, angle: pi * r * r * angle / 360),
        ("rectangle_perimeter(a, b)", "2(a + b)", "the perimeter of a rectangle, {a} by {b}",
         lambda a, b: 2 * (a + b)),
        ("rectangle_area(a, b)", "a × b", "the area of a rectangle, {a} by {b}",
         lambda a, b: a * b),
        ("square_perimeter(a)", "4a", "the perimeter of a square of side {a}", lambda a: 4 * a),
        ("square_area(a)", "a²", "the area of a square of side {a}", lambda a: a * a),
        ("trapezium_area(h, a, b)", "h(a + b) / 2",
         "the area of a trapezium of height {h} and parallel sides {a} and {b}",
         lambda h, a, b: h * (a + b) / 2),
        ("rhombus_perimeter(a)", "4a", "the perimeter of a rhombus of side {a}", lambda a: 4 * a),
        ("rhombus_area(p, q)", "p × q / 2", "the area of a rhombus with diagonals {p} and {q}",
         lambda p, q: p * q / 2),
        ("quadrilateral_area(h, a, b)", "h(a + b) / 2",
         "the area of a quadrilateral with diagonal {h} and offsets {a} and {b}",
         lambda h, a, b: h * (a + b) / 2),
        ("volume_cone(r, h)", "πr²h / 3", "the volume of a cone of radius {r} and height {h}",
         lambda r, h: pi * r * r * h / 3),
        ("volume_rectangular_prism(a, b, c)", "a × b × c", "the volume of a box, {a} by {b} by {c}",
         lambda a, b, c: a * b * c),
        ("volume_cube(a)", "a³", "the volume of a cube of edge {a}", lambda a: a**3),
        ("volume_sphere(r)", "4πr³ / 3", "the volume of a sphere of radius {r}",
         lambda r: 4 * pi * r**3 / 3),
        ("volume_cylinder(r, h)", "πr²h", "the volume of a cylinder of radius {r} and height {h}",
         lambda r, h: pi * r * r * h),
        ("surface_cone(r, h)", "πr(r + √(r² + h²))",
         "the whole surface of a cone of radius {r} and height {h}",
         lambda r, h: pi * r * (r + math.hypot(r, h))),
        ("surface_cylinder(r, h)", "2πr(r + h)",
         "the whole surface of a cylinder of radius {r} and height {h}",
         lambda r, h: 2 * pi * r * (r + h)),
        ("surface_cube(a)", "6a²", "the surface of a cube of edge {a}", lambda a: 6 * a * a),
        ("surface_rectangular_prism(a, b, c)", "2(ab + bc + ca)",
         "the surface of a box, {a} by {b} by {c}", lambda a, b, c: 2 * (a * b + b * c + c * a)),
        ("surface_sphere(r)", "4πr²", "the surface of a sphere of radius {r}",
         lambda r: 4 * pi * r * r),
        ("side_by_diagonal(d, a)", "√(d² − a²)",
         "the other side of a rectangle with diagonal {d} and side {a}",
         lambda d, a: calc.root(d * d - a * a)),
        ("cube_edge_by_volume(v)", "∛v", "the edge of a cube of volume {v}",
         lambda v: calc.root(v, 3)),
        ("diagonal(a, b)", "√(a² + b²)", "the diagonal of a rectangle, {a} by {b}",
         lambda a, b: calc.root(a * a + b * b)),
        ("square_edge_by_perimeter(p)", "p / 4", "the side of a square of perimeter {p}",
         lambda p: p / 4),
        ("square_edge_by_area(area)", "√area", "the side of a square that covers {area}",
         calc.root),
        ("triangle_perimeter(a, b, c)", "a + b + c",
         "the perimeter of a triangle with sides {a}, {b} and {c}", lambda a, b, c: a + b + c),
        ("triangle_area(b, h)", "b × h / 2", "the area of a triangle of base {b} and height {h}",
         lambda b, h: b * h / 2),
        ("triangle_area_three_edges(a, b, c)", "√(s(s − a)(s − b)(s − c)), s = (a + b + c) / 2",
         "the area of a triangle with sides {a}, {b} and {c}", calc.heron),
    ],
    Category.PROBABILITY: [
        ("union_prob(a, b, both)", "a + b − both",
         "the chance of either event, from chances {a} and {b} that overlap by {both}",
         lambda a, b, both: a + b - both),
        ("negate_prob(p)", "1 − p", "the chance that an event of chance {p} does not happen",
         lambda p: 1 - p),
        ("choose(n, k)", "n! / (k!(n − k)!)", "the ways to choose {k} of {n}, in any order",
         calc.combinations),
        ("permutation(n, k)", "n! / (n − k)!", "the ways to line up {k} of {n}", calc.permutations),
        ("count_interval(high, low)", "high − low + 1",
         "the count of whole numbers from {low} to {high}", lambda high, low: high - low + 1),
    ],
    Category.GAIN: [
        ("percent(p, x)", "p × x / 100", "{p}% of {x}", lambda p, x: p * x / 100),
        ("p_after_gain(p, price)", "price × (100 + p) / 100", "{price} after a gain of {p}%",
         lambda p, price: price * (100 + p) / 100),
        ("p_after_loss(p, price)", "price × (100 − p) / 100", "{price} after a loss of {p}%",
         lambda p, price: price * (100 - p) / 100),
        ("from_percent(p)", "p / 100", "{p}% as a fraction", lambda p: p / 100),
        ("to_percent(x)", "100x", "{x} as a percentage", lambda x: 100 * x),
        ("gain_percent(p)", "100 + p", "the percentage reached after a gain of {p}%",
         lambda p: 100 + p),
        ("loss_percent(p)", "100 − p", "the percentage left after a loss of {p}%",
         lambda p: 100 - p),
        ("negate_percent(p)", "100 − p", "the rest of the whole, beside {p}%", lambda p: 100 - p),
        ("original_price_before_gain(p, price)", "100 × price / (100 + p)",
         "what became {price} by a gain of {p}%", lambda p, price: 100 * price / (100 + p)),
        ("original_price_before_loss(p, price)", "100 × price / (100 − p)",
         "what became {price} by a loss of {p}%", lambda p, price: 100 * price / (100 - p)),
    ],
    Category.PHYSICS: [
        ("speed(d, t)", "d / t", "the speed that covers {d} in time {t}", lambda d, t: d / t),
        ("combined_work(a, b)", "1 / (rate a + rate b)",
         "the time for {a} and {b} together, each a rate or, above 1, a time",
         lambda a, b: 1 / (calc.rate(a) + calc.rate(b))),
        ("find_work(a, b)", "1 / abs(rate a − rate b)",
         "the time for the other worker, from {a} and {b}, each a rate or, above 1, a time",
         lambda a, b: 1 / calc.size(calc.rate(a) - calc.rate(b))),
        ("speed_ratio_steel_to_stream(down, up)", "(down + up) / (down − up)",
         "the boat's speed over the stream's, from {down} downstream and {up} upstream",
         lambda down, up: (down + up) / (down - up)),
        ("speed_in_still_water(down, up)", "(down + up) / 2",
         "the speed in still water, from {down} downstream and {up} upstream",
         lambda down, up: (down + up) / 2),
        ("stream_speed(a, b)", "(a + b) / 2",
         "the mean of the speeds {a} and {b}, which is how MathQA uses it",
         lambda a, b: (a + b) / 2),
    ],
}
# fmt: on

SYNONYMS = {
    "combination": "choose",
    "price_after_gain": "p_after_gain",
    "price_after_loss": "p_after_loss",
}
COMMUTATIVE = frozenset({"add", "multiply", "gcd", "lcm", "max", "min", "rectangle_area"})


def _declared() -> dict[str, OperationDefinition]:
    operations = {}
    for category, rows in _TABLE.items():
        for signature, formula, wording, compute in rows:
            name, _, arguments = signature.rstrip(")").partition("(")
            for spelling in (name, *(other for other in SYNONYMS if SYNONYMS[other] == name)):
                operations[spelling] = OperationDefinition(
                    spelling, category, tuple(arguments.split(", ")), formula, wording, compute
                )
    return operations


OPERATIONS = _declared()


def operations_table() -> str:
    """The manual's table, in Markdown."""
    rows = (
        f"| `{op.signature}` | {op.category} | {op.formula} | {op.explain()} |"
        for op in OPERATIONS.values()
    )
    return "\n".join(["| Operation | Category | Formula | Meaning |", "|---|---|---|---|", *rows])
