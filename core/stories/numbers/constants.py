"""Numbers that a story implies and does not state, such as the 7 days of a week.

`base` may use any constant in any story. The cue words here explain a constant on the page, and
tell the verifier whether the story gives a reason for it. They also keep the search for labels
small: it tries only the constants of `CONSTANTS` whose cues are in the story.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Constant:
    """An implied number, and the words that suggest it."""

    value: int
    meaning: str
    cues: tuple[str, ...]  # patterns of whole words, all of which must be in the story


_METRES = "m|met(?:er|re)s?"
_CENTIMETRES = "cm|centimet(?:er|re)s?"
_MILLIMETRES = "mm|millimet(?:er|re)s?"
_FEET = "feet|foot|ft"
_WHEELS = "wheels?|tyres?|tires?"
_MONEY = "dollars?|pounds?|euros?|money"

CONSTANTS = (
    Constant(1, "the whole, of which a fraction is taken", ("fraction",)),
    Constant(1, "the person who shares", ("friends|brothers|sisters|cousins|(?:him|her|my)self",)),
    Constant(1, "one more, not written as a number", ("another|inclusive|including|through",)),
    Constant(2, "a pair", ("pairs?|twins?|couples?|both|socks|shoes|gloves",)),
    Constant(2, "doubling or halving", ("doubl(?:e[sd]?|ing)|halve[sd]|half",)),
    Constant(2, "there and back", ("and back|round trip|each way",)),
    Constant(2, "two sides of each length", ("perimeter|around|fenc(?:e|ing)",)),
    Constant(2, "two legs or wheels", (f"legs|wings|eyes|ears|hands|{_WHEELS}",)),
    Constant(2, "an average of two", ("average|mean",)),
    Constant(2, "two who share", ("shared?s?|split|divided?s?", "and|between|with")),
    Constant(2, "pints in a quart, cups in a pint", ("pints?",)),
    Constant(2, "days in a weekend", ("weekend",)),
    Constant(
        3, "tripling, or three sides or wheels", ("tripl(?:e[sd]?|ing)|tri(?:angle|cycle)s?",)
    ),
    Constant(3, "an average of three", ("average|mean",)),
    Constant(3, "feet in a yard", ("yards?", _FEET)),
    Constant(4, "four legs or wheels", (f"legs|paws|{_WHEELS}",)),
    Constant(4, "sides of a square", ("squares?",)),
    Constant(4, "quarts in a gallon, quarters in a whole", ("quarts?|quarters",)),
    Constant(4, "an average of four", ("average|mean",)),
    Constant(4, "weeks in a month", ("weeks?|weekly", "months?")),
    Constant(5, "cents in a nickel", ("nickels?",)),
    Constant(5, "school days in a week", ("weekdays?|school week|monday (?:to|through) friday",)),
    Constant(5, "fingers on a hand, sides of a pentagon", ("fingers|toes|pentagons?",)),
    Constant(6, "legs of an insect", ("legs", "insects?|ants?|bees?|beetles?|ladyb[a-z]+|flies")),
    Constant(6, "sides of a hexagon", ("hexagons?",)),
    Constant(7, "days in a week", ("weeks?|weekly", "days?|daily|nights?|mornings?|evenings?")),
    Constant(8, "a spider's legs, an octopus's arms", ("spiders?|octopus(?:es)?|octagons?",)),
    Constant(10, "cents in a dime, years in a decade", ("dimes?|decades?",)),
    Constant(10, "millimetres in a centimetre", (_CENTIMETRES, _MILLIMETRES)),
    Constant(12, "a dozen", ("dozens?",)),
    Constant(12, "months in a year", ("months?|monthly", "years?|yearly")),
    Constant(12, "inches in a foot", ("inch(?:es)?", _FEET)),
    Constant(16, "ounces in a pound", ("ounces?|oz", "pounds?|lbs?")),
    Constant(24, "hours in a day", ("hours?", "days?")),
    Constant(25, "cents in a quarter", ("quarters?", f"cents?|{_MONEY}")),
    Constant(30, "days in a month", ("months?|april|june|september|november", "days?|daily")),
    Constant(52, "weeks in a year", ("weeks?|weekly", "years?")),
    Constant(60, "minutes in an hour", ("minutes?|mins?", "hours?|hrs?")),
    Constant(60, "seconds in a minute", ("minutes?|mins?", "seconds?")),
    Constant(100, "per cent", ("percent(?:age)?|per cent",)),
    Constant(100, "cents in a dollar", ("cents?|pence|p|penn(?:y|ies)|dimes|nickels", _MONEY)),
    Constant(100, "centimetres in a metre", (_METRES, _CENTIMETRES)),
    Constant(100, "years in a century", ("centur(?:y|ies)",)),
    Constant(365, "days in a year", ("days?|daily", "years?")),
    Constant(1000, "metres in a kilometre", ("km|kilomet(?:er|re)s?", _METRES)),
    Constant(1000, "grams in a kilogram", ("kg|kilos?|kilograms?", "g|grams?")),
    Constant(1000, "millilitres in a litre", ("l|lit(?:er|re)s?", "ml|millilit(?:er|re)s?")),
)
CUED_CONSTANT_SYMBOLS = tuple(map(str, sorted({constant.value for constant in CONSTANTS})))

_ROUND = (
    "circles?|circular|semi-?circ[a-z]+|round|radius|diameter|circumference|cylind[a-z]+|cones?"
)
_ROUND += "|conical|spher[a-z]+|wheels?|pi"
_ANGLES = "angles?|degrees?"
_TEMPERATURE = ("celsius|centigrade|c", "fahrenheit|f")
_COUNTED = ("average|mean",)

# For each constant, its meanings and their cues, the most particular first. The last meaning is
# shown when the story has no cue.
_MEANINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "0": {"zero, from which a fall or a debt is counted": ("below|under|loses?|lost|owes?|debt",)},
    "1": {
        "one outcome": ("probability|chance",),
        "the step to the next number": ("consecutive",),
        "one whole, or one share": ("percent|times|as many|as much|rest|remaining",),
    },
    "2": {
        "a diameter is two radii; an area has two dimensions": (_ROUND,),
        "a triangle is half of a rectangle": ("triang[a-z]+|trapez[a-z]+", "area|volume"),
        "squaring": ("squared?s?|hypotenuse|diagonal|right|ladder",),
        "two equal angles or sides": ("isosceles",),
        "opposite faces are equal": ("surface",),
        "two sides of a coin": ("coins?", "probability|chance"),
        "two equal parts": ("two|sum|total|together|altogether|differ[a-z]*|consecutive",),
    },
    "3": {
        "a volume has three dimensions": ("cubed?s?|cubical|spher[a-z]+|ball",),
        "a cone or pyramid is a third of its prism": ("cones?|conical|pyramids?",),
        "three equal sides": ("equilateral|triangular",),
        "teaspoons in a tablespoon": ("teaspoons?|tsp",),
        "three things that are counted": ("consecutive|three",),
    },
    "4": {"from the formula for a sphere": ("spher[a-z]+|ball",), "four things": _COUNTED},
    "5": {"from °F = °C × 9 ÷ 5 + 32": _TEMPERATURE, "five things": _COUNTED},
    "6": {"faces of a cube or a die": ("cubes?|cubical|dice|die",), "six things": _COUNTED},
    "7": {"days in a week": ("weeks?|weekly",), "seven things": _COUNTED},
    "8": {
        "pints in a gallon, fluid ounces in a cup": ("gallons?|fluid|fl",),
        "eight things": _COUNTED,
    },
    "9": {
        "from °F = °C × 9 ÷ 5 + 32": _TEMPERATURE,
        "square feet in a square yard": ("yards?|yd", _FEET),
        "nine things": _COUNTED,
    },
    "10": {"ten things": _COUNTED},
    "11": {"eleven things": _COUNTED},
    "12": {
        "months in a year": ("months?|monthly|annual(?:ly)?",),
        "inches in a foot": (_FEET,),
        "twelve things": _COUNTED,
    },
    "14": {"days in a fortnight, pounds in a stone": ("fortnights?|stones?",)},
    "16": {"cups in a gallon, tablespoons in a cup": ("cups?", "gallons?|tablespoons?|tbsp")},
    "20": {"nickels in a dollar": ("nickels?",)},
    "24": {"hours in a day": ("days?|daily",)},
    "25": {"cents in a quarter": ("quarters?",)},
    "30": {"minutes in half an hour": ("half",), "days in a month": ("months?|monthly",)},
    "31": {"days in a long month": ("january|march|may|july|august|october|december",)},
    "32": {"from °F = °C × 9 ÷ 5 + 32": _TEMPERATURE},
    "36": {"outcomes of two dice": ("dice",), "inches in a yard": ("yards?|yd",)},
    "50": {"cents in a half dollar": ("half",)},
    "52": {"cards in a pack": ("cards?",), "weeks in a year": ("weeks?|weekly",)},
    "60": {"minutes in an hour, seconds in a minute": ("hours?|hrs?|h|minutes?|mins?|am|pm|mph",)},
    "90": {"degrees in a right angle": (_ANGLES,)},
    "100": {
        "cents in a dollar": ("cents?|pence|p|paise|penn(?:y|ies)|dimes?|nickels?|quarters?",),
        "centimetres in a metre": (_CENTIMETRES,),
        "per cent": ("percent(?:age)?|per cent|rate",),
    },
    "128": {"fluid ounces in a gallon": ("gallons?",)},
    "144": {"square inches in a square foot, or a gross": ("square|gross",)},
    "180": {"degrees in a triangle, or on a straight line": (_ANGLES,)},
    "360": {"degrees in a full turn, or in a quadrilateral": (_ANGLES,)},
    "365": {"days in a year": ("years?|days?",)},
    "1000": {
        "kilo- is a thousand, and milli- a thousandth": (
            "kilo[a-z]*|milli[a-z]+|km|kg|mm|mg|ml|lit(?:er|re)s?|tonnes?",
        )
    },
    "1440": {"minutes in a day": ("am|pm|days?",)},
    "1760": {"yards in a mile": ("miles?",)},
    "2000": {"pounds in a ton": ("tons?",)},
    "3600": {"seconds in an hour": ("seconds?|s",)},
    "5280": {"feet in a mile": ("miles?",)},
    "10000": {"cm² in a square metre, or m² in a hectare": ("squared?|hectares?",)},
    "1000000": {"a thousand thousands": ("kilo[a-z]*|milli[a-z]+|km|kg|mm|mg|cubic|cubed",)},
    "1.609": {"kilometres in a mile, roughly": ("miles?|mph",)},
    "2.2": {"pounds in a kilogram, roughly": ("kg|kilos?|kilograms?",)},
    "2.54": {"centimetres in an inch": (_CENTIMETRES,)},
    "pi": {"π, a circle's circumference divided by its diameter": (_ROUND,)},
}  # fmt: skip
CONSTANT_SYMBOLS = tuple(_MEANINGS)


def implied_constants(text: str) -> tuple[Constant, ...]:
    """The constants of `CONSTANTS` whose cues are all in a text."""
    return tuple(constant for constant in CONSTANTS if _has_cues(text, constant.cues))


def cued_meanings(symbol: str, text: str) -> list[str]:
    """The meanings of the constant `symbol` that the words of a text suggest, if any."""
    meanings = [
        constant.meaning
        for constant in CONSTANTS
        if str(constant.value) == symbol and _has_cues(text, constant.cues)
    ]
    more = _MEANINGS.get(symbol, {})
    return meanings or [meaning for meaning, cues in more.items() if _has_cues(text, cues)]


def explain(symbol: str, text: str) -> str:
    """What the constant `symbol` means in a text, in words for the page."""
    meanings = cued_meanings(symbol, text)
    if meanings:
        return meanings[0]
    if symbol not in _MEANINGS:
        return "not stated in the story"
    return f"not stated in the story; it usually means {list(_MEANINGS[symbol])[-1]}"


def _has_cues(text: str, cues: tuple[str, ...]) -> bool:
    words = text.lower().replace("$", " dollars ")
    return all(re.search(rf"\b(?:{cue})\b", words) for cue in cues)
