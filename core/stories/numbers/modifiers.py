"""The second step of reading a number: the words around it that change its value.

Examples are "$18k", "3 million", "two and a half dozen", "minus 4" and "5 degrees below zero".
"""

import re
from dataclasses import replace
from fractions import Fraction

from . import words
from .quantity import Quantity

_SMALLER_SCALE = re.compile(
    rf"\s+(?:and\s+)?(?P<count>\d{{1,3}}|{words.BELOW_100})\s+(?P<scale>{words.SCALE})s?\b",
    re.IGNORECASE,
)
_SCALE_LETTER = re.compile(
    rf"(?:{'|'.join(words.SCALE_LETTERS)})\b|\s(?:bn|mn|cr)\b", re.IGNORECASE
)
_MONEY_BEFORE = re.compile(r"(?:[$£€¥₹₱₦]|\b(?:rs\.?|usd|eur|gbp))\s?$", re.IGNORECASE)
_COUNTED_IN_THOUSANDS = re.compile(  # "40k followers", but not "a 5k race" or "18k gold"
    r"k\s+(?:people|dollars|(?!races|runs|walks|is|was|has|takes|tvs|screens|videos|rings)[a-z]+s)\b",
    re.IGNORECASE,
)
# "One class has 38, another 46 and a third has 61" has no 46⅓.
_AFTER_AN_ORDINAL = "has|had|holds|held|costs?|weighs|weighed|scored|sold|got|gets|one"
_TAIL = re.compile(
    rf"""(?P<of_a>\s+(?:of\s+)?a)? \s+(?P<scale>{words.SCALE}|dozen)s?\b
    | (?:\s+and\s+|-and-)
        (?!a\s+{words.ORDINAL}\s+(?:{_AFTER_AN_ORDINAL})\b)
        (?:(?P<count>an?|{words.BELOW_100})[- ]|(?=half\s+(?!(?:an?|the|as|that)\b)))
        (?P<part>{words.PART})\b(?!\s+of\b)
    | \s+point(?P<decimals>(?:\s+(?:zero|{words.ONES})\b)+)
    | (?P<degrees>\s*(?:°\s?[CF]?|degrees?(?:\s+[CF]\w*)?))?\s+(?P<below>below\s+zero)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"(?:(?<![\w)%.-])-[$£€¥₹₱₦]?|\b(?:negative|minus)\s)$", re.IGNORECASE)


def with_modifiers(quantity: Quantity, text: str, previous_end: int) -> Quantity:
    """The quantity with its scale and sign. `previous_end` is where the one before ends, or -1."""
    quantity = _with_scale_letter(quantity, text)
    quantity = _with_tail(quantity, text)
    return _with_sign(quantity, text, previous_end)


def _with_scale_letter(quantity: Quantity, text: str) -> Quantity:
    """ "$18k" is 18,000 and "$1.2M" is 1,200,000. Without money, "5m" stays five metres."""
    letter = _SCALE_LETTER.match(text, quantity.end)
    if not letter or not text[quantity.end - 1].isdigit():
        return quantity
    is_money = _MONEY_BEFORE.search(text, max(0, quantity.start - 5), quantity.start)
    if not is_money and not _COUNTED_IN_THOUSANDS.match(text, quantity.end):
        return quantity
    scale = words.SCALE_LETTERS[letter[0].strip().lower()]
    note = f"“{letter[0].strip()}” was read as times {scale:,}"
    return replace(quantity, end=letter.end(), value=quantity.value * scale, note=note)


def _with_smaller_scales(quantity: Quantity, text: str, scale: int) -> Quantity:
    """After "2 thousand", take in "5 hundred"."""
    more = _SMALLER_SCALE.match(text, quantity.end)
    if not more:
        return quantity
    written, smaller = more["count"].lower(), words.SCALES[more["scale"].lower()]
    addition = smaller * (int(written) if written.isdigit() else words.cardinal(written))
    if addition >= scale:
        return quantity
    longer = replace(quantity, end=more.end(), value=quantity.value + addition)
    return _with_smaller_scales(longer, text, smaller)


def _with_tail(quantity: Quantity, text: str) -> Quantity:
    """Take in what follows: "3 million", "two and a half dozen", "5 degrees below zero"."""
    for _ in range(3):
        tail = _TAIL.match(text, quantity.end)
        if not tail:
            break
        value, after = quantity.value, quantity.after
        if tail["scale"]:
            scale = words.SCALES.get(tail["scale"].lower(), 12)
            if tail["of_a"] and not (0 < value < 1 and scale > 12):  # only "half a million"
                break
            scaled = replace(quantity, end=tail.end(), value=value * scale)
            quantity = _with_smaller_scales(scaled, text, scale)
            continue
        if tail["part"]:
            part = words.fraction((tail["count"] or "a").lower(), tail["part"].lower())
            if value.denominator != 1 or part >= 1:
                break
            value += part
        elif tail["decimals"]:
            digits = (str(words.cardinal(word)) for word in tail["decimals"].lower().split())
            value += Fraction("0." + "".join(digits))
        else:
            value, after = -value, " degrees" if tail["degrees"] else ""
        quantity = replace(quantity, end=tail.end(), value=value, after=after)
    return quantity


def _with_sign(quantity: Quantity, text: str, previous_end: int) -> Quantity:
    """A minus is a sign unless it stands between two numbers, as in "10-15" or "9 minus 4"."""
    sign = _SIGN.search(text, max(0, quantity.start - 10), quantity.start)
    if not sign:
        return quantity
    if text[: sign.start()].rstrip().lower().endswith(tuple(words.MULTIPLES)):  # "twice -14"
        previous_end = -1
    lead = text[max(0, previous_end) : sign.start()]
    if sign[0].lower().startswith("minus"):
        if re.search(r"\b(?:number|integer|age|amount)\s+$", lead):  # "a number minus 17"
            return quantity
        subtracts = not re.search(r"(?:^|\b(?:is|was|to|at|of|from|reads?|and|then)\s+)$", lead)
    else:
        subtracts = sign[0].startswith("-") and not lead.strip()
    if previous_end >= 0 and (subtracts or (not lead.strip() and sign[0][0] in "mM")):
        return quantity
    return replace(quantity, start=sign.start(), value=-quantity.value)
