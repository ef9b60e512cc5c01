"""An answer with its unit: $54.40, 3/4 of a pizza, 8:20 pm.

The question names the unit if it can ("how many buses", "in metres"). Otherwise the unit follows
from the equation; see `units`.
"""

import re
from fractions import Fraction
from itertools import product

from ..equations import Equation, Literal, Placeholder, operands, placeholders
from ..filters import question_of
from ..masking import Story
from ..numbers.clock import HOUR, clock_face
from ..numbers.notation import decimal
from .figures import ASKS_FOR_A_RATIO, MAX_DENOMINATOR, as_answer, as_decimal, as_fraction
from .plain import plain_story
from .units import (
    CURRENCIES,
    CURRENCY_SIGNS,
    LENGTHS,
    NO_UNIT,
    TIMES,
    Unit,
    is_money,
    read_unit,
    single,
    unit_of,
    without_rate,
)

_ASKS_FOR_A_PERCENT = re.compile(
    r"(?<!\d )\bpercent(?:age)?\b|(?<!\d )\bper cent\b|\b(?:interest|tax|discount|commission) rate"
    r"|\brate of (?:simple |sales )?(?:interest|discount|commission|tax)"
)
_ASKS_FOR_A_RATE = re.compile(
    r"\b(?:speed|rate|fast(?:er)?|pace|density|mean|average|unit|mp[gh])\b"
)
_ASKS_FOR_A_TIME = re.compile(
    r"\bhow (?:long|old|many|much (?:longer|older|sooner))"
    r"|\b(?:time|term|age|duration|length|period|when|number of|(?:months|years) needed)\b"
)
_NAMED_UNITS = {  # that a question may ask for, though `units` does not follow them
    r"(?:degrees )?fahrenheit": "°F",
    r"(?:degrees )?(?:celsius|centigrade)": "°C",
    "hectares": "hectares",
    "acres": "acres",
}
_ASKS_FOR = r"\b(?:what is|what's|find|calculate|work out) (?:the|its) (?:\w+ )?"
_POWERS_OF_LENGTH = {
    rf"{_ASKS_FOR}(?:perimeter|circumference)\b|\bhow (?:far|tall|high|wide|deep)\b": 1,
    rf"{_ASKS_FOR}area\b": 2,
    rf"{_ASKS_FOR}volume\b": 3,
}
_COUNTED_THING = re.compile(
    r"how many (?:(?:more|fewer|less|extra|total|full|whole|complete) )*"
    r"(?!(?:does|is|was|has|his|times|his|as)\b)"
    r"((?:(?!(?:of|do|did|are|were|will|can|more|is|does|has|was)\b)[a-z]+ )??"
    r"(?!(?:does|is|was|has|his)\b)(?:[a-z]+[^s\W]s|people|children|men|women|fish|sheep))\b"
)
_SINGULARS = {"loaves": "loaf", "sandwiches": "sandwich", "batches": "batch", "boxes": "box"}
_SINGULARS |= {"buses": "bus", "people": "person", "children": "child", "shelves": "shelf"}


def answer_text(story: Story, equation: Equation, value: Fraction) -> str:
    """The value of `equation`, written as the answer to `story`."""
    story = plain_story(story)
    if story.clock_weight(equation) == 1:
        return clock_face(value, story.text)
    question = question_of(story)
    unit = unit_of(equation, story)
    if _percentages(story, equation):
        unit = _with_hidden_rate(unit, story, equation)
    if unit is None:
        unit = _currency_asked_for(story, question)
    number = as_answer(value, story)
    if _is_a_percentage(story, equation, question) and not is_money(unit):
        return f"{number if story.rounding else as_decimal(value)}%"
    if "what fraction" in question:
        return number
    if _is_a_ratio(story, question) and not unit and value.denominator <= MAX_DENOMINATOR:
        return f"{value.numerator}:{value.denominator}"

    if re.search(r"\bin hours and minutes[.?]?$", story.prompt.lower()):
        return _in_hours_and_minutes(value, unit) or _with_unit(value, number, unit)

    asked = _named_unit(story) or unit_in_question(question, story)
    counted = _COUNTED_THING.search(question)
    if counted and not asked:
        return _with_thing(value, number, counted[1])
    return _with_unit(value, number, asked or _fitting(unit, question, story))


def _percentages(story: Story, equation: Equation) -> set[int]:
    """The placeholders of an equation that stand for a number in percent."""
    return {index for index in placeholders(equation) if f"n{index} percent" in story.prompt}


def _with_hidden_rate(unit: Unit | None, story: Story, equation: Equation) -> Unit | None:
    """A rate in percent hides its "per year": $500 at 4% for 3 years is no number of years."""
    question = question_of(story)
    stated = {unit_of(Placeholder(index), story) or NO_UNIT for index in placeholders(equation)}
    others = stated - {NO_UNIT, *map(single, TIMES)}
    is_only_money = len(others) == 1 and all(map(is_money, others))
    if _ASKS_FOR_A_TIME.search(question):
        is_yearly = "interest" in story.prompt and not re.search("month|week|day", story.prompt)
        is_a_term = is_only_money and is_yearly and unit == NO_UNIT and "how long" in question
        return single("years") if is_a_term else unit
    has_time = any(name in TIMES and power > 0 for name, power in unit or NO_UNIT)
    if unit is not None and not has_time:
        return unit
    if is_only_money and not _ASKS_FOR_A_PERCENT.search(question):
        return without_rate(others.pop())
    return None


def _named_unit(story: Story) -> Unit:
    """From "convert 20°C to Fahrenheit" or "find its area in hectares"."""
    for pattern, name in _NAMED_UNITS.items():
        if re.search(rf"\b(?:in|to|into) {pattern}[.?]?$", story.prompt.lower()):
            return single(name)
    return NO_UNIT


def _in_hours_and_minutes(value: Fraction, unit: Unit) -> str | None:
    """Such as `2 hours 15 minutes`. None unless the value is a time of whole minutes."""
    total = {single("hours"): value * HOUR, single("minutes"): value}.get(unit)
    if total is None or total <= 0 or total.denominator != 1:
        return None
    counts = zip(divmod(int(total), HOUR), ("hours", "minutes"), strict=True)
    return " ".join(
        f"{count} {_unit_name(name, 1, singular=count == 1)}" for count, name in counts if count
    )


def _currency_asked_for(story: Story, question: str) -> Unit:
    """Where an equation's unit cannot be told: the one currency of a story that asks for money."""
    signs = set(re.findall(f"[{CURRENCY_SIGNS}]", story.text))
    has_small_change = re.search(r"¢|\dp\b|\b(?:cents|pence)\b", story.text)
    asks = re.search(r"\b(?:how much|what|find)\b.*\b(?:cost|price|pay|earn|interest)", question)
    asks_for_other = re.search(r"\b(?:time|long|rate|percent\w*)\b", question.split(", ")[-1])
    if len(signs) == 1 and asks and not asks_for_other and not has_small_change:
        return single(signs.pop())
    return NO_UNIT


def _is_a_ratio(story: Story, question: str) -> bool:
    asks_for_another_form = re.search(r"\b(?:fraction|decimal)\b", story.text, re.IGNORECASE)
    return bool(ASKS_FOR_A_RATIO.search(question)) and not asks_for_another_form


def _is_a_percentage(story: Story, equation: Equation, question: str) -> bool:
    """Whether the question asks for one, and the equation makes one or has nothing else in it."""
    is_an_amount = re.search(r"\bhow (?:many|much)\b(?! percent)", question)
    if is_an_amount or not _ASKS_FOR_A_PERCENT.search(question):
        return False
    are_all_percentages = _percentages(story, equation) == placeholders(equation)
    return Literal(Fraction(100)) in operands(equation) or are_all_percentages


def unit_in_question(question: str, story: Story) -> Unit:
    """From "how many metres", "give your answer in km/h" or "convert 3 kg to grams"."""
    last_sentence = re.split(r"(?<=[.?!]) ", story.prompt.lower())[-1]
    leads = (r"\bhow many (?:more |fewer )?", r"\b(?:in|to|into) (?!n\d)|\bnumber of ")
    for sentence, pattern in product((question, last_sentence), leads):
        for lead in re.finditer(pattern, sentence):
            rest = re.sub(r"(\w+) squared", r"square \1", sentence[lead.end() :])
            rest = re.sub(r"(\w+) cubed", r"cubic \1", rest)
            unit = read_unit(re.split(r" (?:an?|each|every) ", rest)[0])
            if any(power > 0 for _, power in unit):
                is_british = re.search(r"£|\dp\b|\bpence\b", story.text)
                return single("£") if is_british and unit == single("pounds") else unit
    return NO_UNIT


def _fitting(unit: Unit, question: str, story: Story) -> Unit:
    """The equation's unit, unless the question plainly asks for another kind of thing."""
    if "how many" in question or "number of" in question:
        return NO_UNIT
    is_interest = "interest" in story.prompt.lower()
    if is_interest and is_money(unit):  # a rate in percent hides its "per year"
        return frozenset((name, power) for name, power in unit if name not in TIMES)
    if is_interest:
        return unit if unit == single("years") and "how long" in question else NO_UNIT
    if not unit and re.search(rf"{_ASKS_FOR}angle\b|\bwhat is each (?:\w+ )?angle\b", question):
        return single("°")
    unit = _without_unasked_rate(unit, question)
    lengths = {power for name, power in unit if name in LENGTHS and power > 0}
    for asks, power in _POWERS_OF_LENGTH.items():
        if lengths - {power} and re.search(asks, question):
            return NO_UNIT
    names = {name for name, power in unit if power > 0}
    if re.search(r"\b(?:cost|price|pay|spend|earn|save)", question) and not is_money(unit):
        return unit if names & {"cents", "p", *TIMES} and len(unit) == 1 else NO_UNIT
    return unit


def _without_unasked_rate(unit: Unit, question: str) -> Unit:
    """$5 a day for 3 walks is $15, and not $15 per day: a count may stand for the days."""
    if _ASKS_FOR_A_RATE.search(question):
        return unit
    asked: set[tuple[str, int]] = set()
    unstated = re.sub(r"\bn\d+(?: \w+)? (?:per|an?|each|every) ", "", question)  # "at $6 a year"
    for lead in re.finditer(" (?:per|an?|each|every) ", unstated):
        asked |= read_unit(unstated[lead.start() :])
    return without_rate(unit) | (unit & asked)


def _with_unit(value: Fraction, number: str, unit: Unit) -> str:
    above = [(name, power) for name, power in unit if power > 0]
    below = [(name, -power) for name, power in unit if power < 0]
    if len(above) != 1 or len(below) > 1:
        return number
    if any(power > 1 and (name not in LENGTHS or power > 3) for name, power in above + below):
        return number
    name = above[0][0]
    per = f" per {_unit_name(*below[0], singular=True)}" if below else ""
    if name in CURRENCIES:
        return _as_money(value, name) + per
    space = "" if name.startswith("°") or name == "p" else " "
    return f"{number}{space}{_unit_name(*above[0], singular=0 < value <= 1)}{per}"


def _unit_name(name: str, power: int, *, singular: bool) -> str:
    if name == "miles" and power > 1:
        name = "mi"
    if singular and len(name) > 3:
        name = name.removesuffix("s")
    return name + {1: "", 2: "²", 3: "³"}[power]


def _with_thing(value: Fraction, number: str, things: str) -> str:
    if not 0 < value <= 1:
        return f"{number} {things}"
    *describing, noun = things.split()
    thing = " ".join([*describing, _SINGULARS.get(noun, _without_plural(noun))])
    if value == 1:
        return f"1 {thing}"
    article = "an" if thing[0] in "aeiou" else "a"
    return f"{as_fraction(value)} of {article} {thing}"


def _without_plural(noun: str) -> str:
    if re.search("(?:ch|sh|ss|x|to)es$", noun):
        return noun.removesuffix("es")
    is_plural_of_y = noun.endswith("ies") and noun not in ("pies", "cookies", "brownies", "movies")
    return noun.removesuffix("ies") + "y" if is_plural_of_y else noun.removesuffix("s")


def _as_money(value: Fraction, currency: str) -> str:
    cents = Fraction(decimal(abs(value), 2))
    digits = f"{int(cents):,}" if cents.denominator == 1 else f"{float(cents):,.2f}"
    about = "" if cents == abs(value) else "≈ "
    sign = "−" if value < 0 else ""
    space = " " if currency.isalpha() else ""
    return f"{about}{sign}{currency}{space}{digits}"
