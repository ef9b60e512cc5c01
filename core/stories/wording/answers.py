"""An answer with its unit: $54.40, 3/4 of a pizza, 8:20 pm.

The question names the unit if it can ("how many buses", "in metres"). Otherwise the unit follows
from the equation; see `units`.
"""

import re
from fractions import Fraction

from ..equations import Equation, Literal, operands
from ..filters import question_of
from ..masking import Story
from ..numbers.clock import clock_face
from ..numbers.notation import decimal, exact
from .units import CURRENCY_SIGNS, LENGTHS, NO_UNIT, TIMES, Unit, read_unit, unit_of

MAX_DENOMINATOR = 1000  # of a fraction that is still shown as one
_CURRENCIES = (*CURRENCY_SIGNS, "Rs")
_ASKS_FOR_A_PERCENT = re.compile(
    r"(?<!\d )\bpercent(?:age)?\b|(?<!\d )\bper cent\b|\b(?:interest|tax|discount|commission) rate"
    r"|\brate of (?:simple )?(?:interest|discount|commission|tax)"
)
_ASKS_FOR_A_FRACTION = re.compile(r"\bfraction\b(?! n\d)|\b(?:probability|chance|ratio)\b")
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
    if story.clock_weight(equation) == 1:
        return clock_face(value, story.text)
    question = question_of(story)
    unit = unit_of(equation, story)
    if _ASKS_FOR_A_PERCENT.search(question) and Literal(Fraction(100)) in operands(equation):
        is_an_amount = re.search(r"\bhow (?:many|much)\b(?! percent)", question)
        if not is_an_amount and not _is_money(unit or NO_UNIT):
            return f"{_as_decimal(value)}%"
    if _ASKS_FOR_A_FRACTION.search(question) and not unit and "how many" not in question:
        return _as_fraction(value) if not story.rounding else _as_decimal(value)

    has_fractions = any(
        quantity.value.denominator != 1 and not re.search(r"\d[.,]\d|^\.", story.as_typed(index))
        for index, quantity in enumerate(story.quantities)
    )
    number = _as_fraction(value) if has_fractions and not story.rounding else _as_decimal(value)
    asked = _unit_in_question(question, story)
    counted = _COUNTED_THING.search(question)
    if counted and not asked:
        return _with_thing(value, number, counted[1])
    return _with_unit(value, number, asked or _fitting(unit or NO_UNIT, question, story))


def _unit_in_question(question: str, story: Story) -> Unit:
    """From "how many metres", "give your answer in km/h" or "convert 3 kg to grams"."""
    last_sentence = re.split(r"(?<=[.?!]) ", story.prompt.lower())[-1]
    leads = r"\bhow many (?:more |fewer )?|\b(?:in|to|into) (?!n\d)|\bnumber of "
    for sentence in (question, last_sentence):
        for lead in re.finditer(leads, sentence):
            rest = re.sub(r"(\w+) squared", r"square \1", sentence[lead.end() :])
            rest = re.sub(r"(\w+) cubed", r"cubic \1", rest)
            unit = read_unit(re.split(r" (?:an?|each|every) ", rest)[0])
            if any(power > 0 for _, power in unit):
                is_sterling = unit == {("pounds", 1)} and "£" in story.text
                return frozenset({("£", 1)}) if is_sterling else unit
    return NO_UNIT


def _fitting(unit: Unit, question: str, story: Story) -> Unit:
    """The equation's unit, unless the question plainly asks for another kind of thing."""
    if "how many" in question or "number of" in question:
        return NO_UNIT
    is_interest = "interest" in story.prompt.lower()
    if is_interest and _is_money(unit):  # a rate in percent hides its "per year"
        return frozenset((name, power) for name, power in unit if name not in TIMES)
    if is_interest:
        return NO_UNIT
    names = {name for name, power in unit if power > 0}
    if re.search(r"\b(?:cost|price|pay|spend|earn|save)", question) and not _is_money(unit):
        return unit if names & {"cents", "p", *TIMES} and len(unit) == 1 else NO_UNIT
    return unit


def _is_money(unit: Unit) -> bool:
    return any(name in _CURRENCIES and power == 1 for name, power in unit)


def _with_unit(value: Fraction, number: str, unit: Unit) -> str:
    above = [(name, power) for name, power in unit if power > 0]
    below = [(name, -power) for name, power in unit if power < 0]
    if len(above) != 1 or len(below) > 1:
        return number
    if any(power > 1 and (name not in LENGTHS or power > 3) for name, power in above + below):
        return number
    name = above[0][0]
    per = f" per {_unit_name(*below[0], singular=True)}" if below else ""
    if name in _CURRENCIES:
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
    return f"{_as_fraction(value)} of {article} {thing}"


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


def _as_decimal(value: Fraction) -> str:
    if "/" not in exact(value):
        return exact(value)
    return f"≈ {decimal(value, 2 if abs(value) >= 1 else 4)}".replace("-", "−")


def _as_fraction(value: Fraction) -> str:
    """A proper fraction or a mixed number, such as `2 1/4`."""
    if value.denominator == 1 or value.denominator > MAX_DENOMINATOR:
        return _as_decimal(value)
    whole, part = divmod(abs(value), 1)
    sign = "−" if value < 0 else ""
    return f"{sign}{whole} {part}" if whole else f"{sign}{part}"
