"""The unit of an equation's value, from the units of the story's numbers.

Units multiply and divide as the numbers do: km ÷ hours is km per hour. Things that are counted have
no unit. Where the unit cannot be told for sure, the answer is better off without one.

The verifier uses these units too, so a change here can change a model's answers.
"""

import re
from collections import Counter
from collections.abc import Iterable

from ..equations import Call, Equation, Function, Literal, Operation, Operator, Placeholder, parts
from ..masking import Story

Unit = frozenset[tuple[str, int]]
"""Each base unit with its power, such as {("km", 1), ("hours", -1)}."""

NO_UNIT: Unit = frozenset()
CURRENCY_SIGNS = "$£€¥₹₱₦"
CURRENCIES = (*CURRENCY_SIGNS, "Rs")
LENGTHS = ("mm", "cm", "m", "km", "in", "ft", "yd", "miles")
TIMES = ("seconds", "minutes", "hours", "days", "weeks", "months", "years")

_SPELLINGS = {
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
    "km": "km|kilomet(?:er|re)s?",
    "in": r"inch(?:es)?|in(?=[.,²³]| by| long| wide| tall| high)",
    "ft": "ft|feet|foot",
    "yd": "yd|yards?",
    "miles": "mi|miles?",
    "mg": "mg|milligrams?",
    "g": "g|grams?",
    "kg": "kg|kilos?|kilograms?",
    "oz": "oz|ounces?",
    "pounds": "lbs?|pounds?",
    "ml": "ml|millilit(?:er|re)s?",
    "litres": "l|litres?",
    "liters": "liters?",
    "cups": "cups?",
    "gallons": "gal|gallons?",
    "seconds": "s|secs?|seconds?",
    "minutes": "mins?|minutes?",
    "hours": "h|hrs?|hours?",
    "days": "days?",
    "weeks": "weeks?",
    "months": "months?",
    "years": "years?",
    "°C": r"°\s?c|degrees? (?:celsius|centigrade|c)",
    "°F": r"°\s?f|degrees? (?:fahrenheit|f)",
    "°": "°|degrees?",
    "$": "dollars?",
    "€": "euros?",
    "₹": "rupees?",
    "cents": "¢|cents?",
    "p": "p|pence",
}
_NAME = rf"(?:{'|'.join(_SPELLINGS.values())})(?![a-z])"
_WRITTEN_UNIT = re.compile(
    rf"(?:[ -]?(?P<kind>square |sq\.? ?|cubic )?(?P<top>{_NAME})(?P<power>[²³]|[23]\b)?)?"
    r"(?:(?: (?!(?:in|for|after|and|of)\b)[a-z]+)??(?: ?/ ?| (?:per|an?|(?:for )?(?:each|every)) )"
    rf"(?P<under_kind>square |sq\.? ?|cubic )?(?P<bottom>{_NAME})(?P<under_power>[²³]|[23]\b)?)?"
)
_SPEEDS = {"mph": "miles per hour", "kph": "km per hour", "kmph": "km per hour"}
_HARMLESS_CONSTANTS = ("0", "1", "2", "3", "4", "5", "6", "pi", "90", "180", "360")
_CONVERSIONS = {  # by a constant, the pairs of a large unit and a small one that it converts
    "12": [("years", "months")],
    "24": [("days", "hours")],
    "60": [("hours", "minutes"), ("minutes", "seconds")],
    "100": [("m", "cm"), ("$", "cents"), ("£", "p")],
    "1000": [("km", "m"), ("kg", "g"), ("litres", "ml"), ("liters", "ml")],
}


def read_unit(text: str, currency: str = "") -> Unit:
    """The unit that `text` begins with. `currency` is a sign that stood before the number."""
    text = re.sub(r"^ ?(mph|km?ph)\b", lambda speed: _SPEEDS[speed[1]], text.lower())
    written = _WRITTEN_UNIT.match(text)
    powers: Counter[str] = Counter({currency: 1} if currency else {})
    if written and written["top"] and not currency:
        powers[_base_unit(written["top"])] += _power(written["kind"] or written["power"])
    if written and written["bottom"]:
        powers[_base_unit(written["bottom"])] -= _power(
            written["under_kind"] or written["under_power"]
        )
    return _as_unit(powers)


def unit_of(equation: Equation, story: Story) -> Unit | None:
    """The unit of an equation's value, or None if it cannot be told."""
    if isinstance(equation, Placeholder):
        return _stated_unit(story, equation.index)
    if isinstance(equation, Literal):  # 60 or 1000 may turn one unit into another
        is_percent = str(equation) == "100" and "percent" in story.prompt
        return NO_UNIT if is_percent or str(equation) in _HARMLESS_CONSTANTS else None
    if story.clock_weight(equation) == 0 and any(story.clock_weight(p) for p in parts(equation)):
        return single("minutes")

    units = [unit_of(part, story) for part in parts(equation)]
    known = [unit for unit in units if unit is not None]
    if isinstance(equation, Call) and equation.function.is_root:
        degree = 2 if equation.function is Function.SQUARE_ROOT else 3
        is_exact = known and all(power % degree == 0 for _, power in known[0])
        return frozenset((name, power // degree) for name, power in known[0]) if is_exact else None
    if isinstance(equation, Call) or equation.operator in (Operator.ADD, Operator.SUBTRACT):
        stated = _different_units(known)
        if len(stated) == 1:
            return stated.pop()
        return NO_UNIT if not stated and len(known) == len(units) else None
    if len(known) == 2:
        return _product_unit(equation, *known)
    return _converted_unit(equation, known[0]) if known else None


def single(name: str) -> Unit:
    """One base unit by itself."""
    return frozenset({(name, 1)})


def without_rate(unit: Unit) -> Unit:
    """A unit without what follows "per": the km of km per hour."""
    return frozenset((name, power) for name, power in unit if power > 0)


def is_money(unit: Unit) -> bool:
    """Whether this is a currency, or a price such as dollars per hour."""
    return any(name in CURRENCIES and power == 1 for name, power in unit)


def _different_units(units: Iterable[Unit]) -> set[Unit]:
    """The units of some terms of a sum, less those that are short for another one."""
    stated = {unit for unit in units if unit}  # in "3, 5 and 9 cm" only the last has its unit
    if stated & {single("°C"), single("°F")}:  # -3°C rises by 8 degrees
        stated.discard(single("°"))
    rates = [unit for unit in stated if unit != without_rate(unit)]  # $16 an hour, and $2 more
    return stated - {without_rate(rate) for rate in rates}


def _converted_unit(step: Operation, unit: Unit) -> Unit | None:
    """The unit after a constant has converted it: minutes ÷ 60 are hours."""
    multiplies = step.operator is Operator.MULTIPLY
    if not multiplies and step.operator is not Operator.DIVIDE:
        return None
    constant = step.left if multiplies and isinstance(step.left, Literal) else step.right
    for large, small in _CONVERSIONS.get(str(constant), []):
        old, new = (large, small) if multiplies else (small, large)
        if (old, 1) in unit or (new, -1) in unit:
            powers = Counter(dict(unit))
            powers.update({old: -1, new: 1})
            converted = _as_unit(powers)
            return converted if len(without_rate(converted)) == 1 else None
    return None


def _product_unit(step: Operation, left: Unit, right: Unit) -> Unit | None:
    if step.operator is Operator.REMAINDER:
        return left
    if step.operator is Operator.POWER:
        exponent = str(step.right)
        if not exponent.isdigit():
            return None if left else NO_UNIT
        return frozenset((name, power * int(exponent)) for name, power in left)
    powers = Counter(dict(left))
    for name, power in right:
        powers[name] += power if step.operator is Operator.MULTIPLY else -power
    return _as_unit(powers)


def _stated_unit(story: Story, index: int) -> Unit:
    quantity = story.quantities[index]
    for following in story.quantities[index + 1 : index + 2]:
        if story.text[quantity.end : following.start].strip() in ("by", "x", "×"):
            unit = _stated_unit(story, index + 1)
            if unit in map(single, LENGTHS):  # "12 by 5 cm"
                return unit
    sign = re.search(rf"([{CURRENCY_SIGNS}]|\bRs\.?) ?$", story.text[: quantity.start])
    inside = re.search(f"[{CURRENCY_SIGNS}]", story.as_typed(index))  # as in -$20
    currency = sign[1].rstrip(".") if sign else inside[0] if inside else ""
    return read_unit(quantity.after + story.text[quantity.end :], currency)


def _power(mark: str | None) -> int:
    """From the word before a unit or the figure after it, as in "square m" or "m³"."""
    if not mark:
        return 1
    return 3 if mark in ("cubic ", "3", "³") else 2


def _base_unit(written: str) -> str:
    if written == "in":
        return "in"
    return next(name for name, pattern in _SPELLINGS.items() if re.fullmatch(pattern, written))


def _as_unit(powers: Counter[str]) -> Unit:
    return frozenset((name, power) for name, power in powers.items() if power)
