"""Numbers that a story implies and does not state, such as the 7 days of a week.

An equation may use a constant only when the story holds its cue. That keeps stray constants out of
the beams, and lets a page say where each came from.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Constant:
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


def implied_constants(text: str) -> tuple[Constant, ...]:
    """The constants whose cues are all in a text."""
    text = text.lower().replace("$", " dollars ")
    return tuple(
        constant
        for constant in CONSTANTS
        if all(re.search(rf"\b(?:{cue})\b", text) for cue in constant.cues)
    )
