"""The problems of MathQA's training set (Amini et al., 2019) that are school arithmetic.

Many of its programs are wrong, so one is used only if its value is the correct option's.
"""

import json
import re
from collections.abc import Iterator
from fractions import Fraction

from ...errors import InputError
from ..algebra.parsing import parse
from ..equations import Equation, evaluate
from .public import Problem, read_public_file

_OPERATIONS = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a * b",
    "divide": "a / b",
    "speed": "a / b",
    "inverse": "1 / a",
    "power": "a ^ b",
    "sqrt": "sqrt(a)",
    "gcd": "gcd(a, b)",
    "lcm": "lcm(a, b)",
    "square_area": "a ^ 2",
    "square_perimeter": "a * 4",
    "square_edge_by_perimeter": "a / 4",
    "square_edge_by_area": "sqrt(a)",
    "rectangle_area": "a * b",
    "rectangle_perimeter": "(a + b) * 2",
    "triangle_area": "a * b / 2",
    "rhombus_area": "a * b / 2",
    "circle_area": "a ^ 2 * pi",
    "circumface": "a * 2 * pi",
    "volume_cube": "a ^ 3",
    "surface_cube": "a ^ 2 * 6",
    "volume_cylinder": "a ^ 2 * b * pi",
}
_CONSTANTS = {"pi": "pi", "0_2778": "(1000 / 3600)", "3_6": "(3600 / 1000)"}
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
MAX_STEPS = 6


def mathqa_stories() -> list[Problem]:
    """The problems whose program is arithmetic, is short, and reaches the correct option."""
    return read_public_file("mathqa/train.json", _read)


def _read(content: str) -> Iterator[Problem]:
    for line, row in enumerate(json.loads(content)):
        option = re.search(rf"\b{row['correct']} \) (.*?)(?: , [a-e] \)|$)", str(row["options"]))
        stated = _NUMBER.findall(option[1]) if option else []
        equation = _equation(row["linear_formula"], _NUMBER.findall(row["Problem"]))
        if len(stated) != 1 or equation is None:
            continue
        value, answer = evaluate(equation, ()), Fraction(stated[0].replace(",", ""))
        if value is not None and abs(value - answer) <= answer / 1000:
            yield Problem(f"mathqa-{line}", _as_typed(row["Problem"]), value, equation, "mathqa")


def _equation(program: str, numbers: list[str]) -> Equation | None:
    """A program as one equation over literal numbers, or None if it needs another operation."""
    values = {f"n{index}": number.replace(",", "") for index, number in enumerate(numbers)}
    steps = re.findall(r"(\w+)\(([^()]*)\)", program)
    if not 0 < len(steps) <= MAX_STEPS:
        return None
    for index, (operation, written) in enumerate(steps):
        arguments = [values.get(name) or _constant(name) for name in written.split(",")]
        if operation not in _OPERATIONS:
            return None
        formula = re.sub(r"\b([ab])\b", r"{\1}", _OPERATIONS[operation])
        values[f"#{index}"] = f"({formula.format(a=arguments[0], b=arguments[-1])})"
    try:
        return parse(values[f"#{len(steps) - 1}"])
    except InputError:
        return None


def _constant(name: str) -> str:
    digits = name.removeprefix("const_")
    return _CONSTANTS.get(digits, digits.replace("_", "."))


def _as_typed(text: str) -> str:
    """MathQA is in lower case, with spaces round every sign. Undo that as far as can be done."""
    text = re.sub(r" ?([/'’]) ", r"\1", text.strip())
    text = re.sub(r" ([.,?%:;)])", r"\1", text).replace("$ ", "$").replace("( ", "(")
    text = re.sub(r"(?<=[a-z\d]) - (?=[a-z])", "-", re.sub(r"\brs\.", "Rs", text))
    return re.sub(r"(^|[.?] )([a-z])", lambda start: start[1] + start[2].upper(), text)
