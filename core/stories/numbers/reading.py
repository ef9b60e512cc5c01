"""Reading quantities as people write them: 1,250, $.80, 2 1/2, −12, twenty-one, half, a dozen.

One pattern finds the candidates from left to right; each kind then has a small reader, which may
turn a candidate down from its context ("no one", "the second half", "three quarters and a dime").
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ...errors import InputError
from . import words

MAX_DIGITS = 30


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: Fraction
    after: str = ""  # words that the span swallowed: "twice" is masked as "n0 times"
    note: str = ""  # how it was read, where a reader might doubt it


_LOOK_ALIKES = str.maketrans("−–‐‑⁄∕\u00a0\u2009\u2007", "----//\u202f\u202f\u202f")
_VULGAR = "[¼-¾⅐-⅞]"
_MEASURE = r"(?:cups?|hours?|miles?|pounds?|inch(?:es)?|lit(?:er|re)s?|met(?:er|re)s?|kg|km)"
_PATTERN = re.compile(
    rf"""
      (?P<label> \d{{1,2}}:[0-5]\d\b | \d+/\d+/\d+ | \d+(?:st|nd|rd|th)\b
        | \b(?!(?:rs|rp|rm|usd|eur|php|x)\d)[a-z]+\d\w* | (?:{words.TENS})[- ]{words.ORDINAL}\b )
    | (?:(?P<whole>\d+)(?:\s+and\s+|\s+|-))? (?P<top>\d+)/(?P<bottom>0*[1-9]\d*)(?![.,]?\d)
        (?:(?:th|rd)s?\b)?
    | (?:(?P<units>\d+)\s?)? (?P<vulgar>{_VULGAR})
    | (?P<grouped> [1-9]\d{{0,2}} (?: (?:,\d{{3}})+ | (?:,\d\d)+,\d{{3}} | (?:['’\u202f]\d{{3}})+
        | \ 0\d\d(?:\ \d{{3}})*
        | (?<!\d{{3}})(?:\ \d{{3}})+(?!-|\s?(?:ml|g|cm|mm|page|gram|dollar)\b) )
        (?:\.\d+)? (?!,?\d) )
    | (?P<dotted> [1-9]\d{{0,2}} (?: (?:\.\d{{3}})+,\d+ | (?:\.\d{{3}}){{2,}} ) (?!\d) )
    | (?P<comma> (?<!\d,) (?:\d+,\d\d?|0,\d+) (?![,/]?\d) )
    | (?P<plain> \d+(?:\.\d+)? | (?<![\w.)])\.\d+ )
    | \b(?P<half_dozen> (?:a\s+)?half[- ](?:a\s+)?dozen )\b
    | \b an?\s+(?P<unit>[a-z]+)\s+and\s+a\s+half\b
    | \b(?P<count>an?|{words.ONES})(?P<joint>[- ])(?P<part>{words.PART})\b
    | \b(?P<word> {words.CARDINAL} | (?:a\s+)?dozen | half | twice | thrice
        | (?:double|triple)(?=\s+(?:the|that|as|what|his|her|their|my)\b) )\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TAIL = re.compile(
    rf"""\s+(?P<scale>{"|".join(words.SCALES)}|dozen)s?\b
    | (?:\s+and\s+|-and-)(?P<count>an?|{words.ONES})[- ](?P<part>{words.PART})\b(?!\s+of\b)
    | \s+point(?P<decimals>(?:\s+(?:zero|{words.ONES})\b)+)
    | (?P<degrees>\s*(?:°\s?[CF]?|degrees?(?:\s+[CF]\w*)?))?\s+(?P<below>below\s+zero)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"(?:(?<![\w)%.-])-[$£€]?|\b(?:negative|minus)\s)$", re.IGNORECASE)
_PRONOUN_BEFORE = re.compile(
    r"\b(?:no|each|every|any|some|the|this|that|which|other|another|first|second|third|last|next"
    r"|new|old|big|small|little|large|\w+(?:gg|ll|rg|ng|rt|ld)e(?:r|st)|red|blue|green)[ -]$"
)
_PRONOUN_AFTER = re.compile(r"\s+(?:another|by one|can|could|must|should)\b|['’]s\b")
_OPENING_TIME = re.compile(
    r"\s+(?:(?:sunny|rainy|cold|fine|winter|summer)\s+)?(?:\w*day|morning|afternoon|evening|night"
    r"|week|weekend|summer|winter|year|time)\b(?!\s+(?:has|is|costs?)\b)"
)


def read_quantities(text: str) -> tuple[Quantity, ...]:
    """Every quantity of a text, in order, with its place in that text."""
    plain = "".join(map(_plain, text))  # one character for one, so that places hold
    if re.search(rf"\d(?:[.,'’ \u202f]?\d){{{MAX_DIGITS}}}", re.sub(r"\b\d\d? ", "; ", plain)):
        raise InputError(f"A number in the story has more than {MAX_DIGITS} digits.")
    return tuple(_scan(plain))


def read_number(text: str) -> Fraction:
    """A text that is one quantity and nothing more, such as an answer or a correction."""
    text = text.strip().strip("$£€%").strip()
    found = read_quantities(text)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        raise InputError(f"{text!r} is not a number. Write it like 12, -4, 2.5 or 3/4.")
    return found[0].value


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if "\uff01" <= character <= "\uff5e":  # full-width forms
        return unicodedata.normalize("NFKC", character)
    if character in "İıſ\u212a":  # these match i, s and k when case is ignored
        return "_"
    return character.translate(_LOOK_ALIKES)


def _scan(text: str) -> Iterator[Quantity]:
    position, previous_end = 0, -1
    while match := _PATTERN.search(text, position):
        position = match.end()
        if match["label"]:
            continue
        if quantity := _read_digits(match) or _read_words(match, text):
            quantity = _with_sign(_with_tail(quantity, text), text, previous_end)
            position = previous_end = quantity.end
            yield quantity


def _read_digits(match: re.Match[str]) -> Quantity | None:
    note = ""
    if match["top"]:
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    elif match["vulgar"]:
        part = Fraction(unicodedata.numeric(match["vulgar"])).limit_denominator(10)
        value = int(match["units"] or 0) + part
    elif match["grouped"]:
        value = Fraction(re.sub(r"[^\d.]", "", match[0]))
        note = "the space was read as grouping thousands" if " " in match[0] else ""
    elif match["dotted"] or match["comma"]:
        value = Fraction(match[0].replace(".", "").replace(",", "."))
        note = (
            "the comma was read as a decimal point"
            if "," in match[0]
            else "the dots were read as grouping thousands"
        )
    elif match["plain"]:
        value = Fraction(match[0])
    else:
        return None
    return Quantity(*match.span(), value, note=note)


def _read_words(match: re.Match[str], text: str) -> Quantity | None:
    start, end = match.span()
    before, after = text[max(0, start - 20) : start].lower(), text[end : end + 40].lower()
    if match["half_dozen"]:
        return Quantity(start, end, Fraction(6))
    if unit := match["unit"]:
        if unit.lower() == "dozen":
            return Quantity(start, end, Fraction(18))
        return Quantity(start, end, Fraction(3, 2), after=f" {unit}s")
    if match["part"]:
        return _read_fraction(match, text, after)
    word = match["word"].lower()
    if word in words.MULTIPLES:
        return Quantity(start, end, Fraction(words.MULTIPLES[word]), after=" times")
    if word == "half":
        a_period = re.search(r"\b(?:first|second|other|last|each|in)\s+$", before)
        if a_period or re.match(r"[- ]?(?:time|term|past)\b", after):
            return None
        return Quantity(start, end, Fraction(1, 2))
    if word.endswith("dozen"):
        return None if before.endswith("many ") else Quantity(start, end, Fraction(12))
    if word == "one":
        opens = re.search(r"(?:^|[.!?]\s+)$", before) and _OPENING_TIME.match(after)
        if opens or _PRONOUN_BEFORE.search(before) or _PRONOUN_AFTER.match(after):
            return None
        if before.endswith("one by "):
            return None
    return Quantity(start, end, Fraction(words.cardinal(word)))


def _read_fraction(match: re.Match[str], text: str, after: str) -> Quantity | None:
    """ "Two thirds" is a fraction, but not "a third box", "two fifth graders" or three coins."""
    count, part = match["count"].lower(), match["part"].lower()
    value = words.fraction(count, part)
    followed = re.match(rf"\s+(?:of|as|full|are|were|is|was|{_MEASURE})\b", after)
    if count in ("a", "one") and not followed:  # "she eats a quarter."
        followed = re.match(r"\s*[.,;!?]|\s+(?:and|to|on)\b", after)
    if part.startswith("quarter"):
        coins = re.search(r"\b(?:dimes?|nickels?|penn(?:y|ies)|coins?|cents?)\b", text, re.I)
        is_fraction = match["joint"] == "-" or after.startswith(" of") or (followed and not coins)
    elif part in ("half", "halves"):
        is_fraction = part == "half" and count in ("a", "one")
    else:
        is_fraction = not re.match(r"[- ]grade", after) and (
            followed or count == "one" or part.endswith("s")
        )
    if is_fraction:
        return Quantity(*match.span(), value)
    if count in ("a", "an"):
        return None
    return Quantity(*match.span("count"), Fraction(words.cardinal(count)))


def _with_tail(quantity: Quantity, text: str) -> Quantity:
    """Take in what follows: "3 million", "two and a half dozen", "5 degrees below zero"."""
    for _ in range(3):
        if not (tail := _TAIL.match(text, quantity.end)):
            break
        value, after = quantity.value, quantity.after
        if tail["scale"]:
            value *= words.SCALES.get(tail["scale"].lower(), 12)
        elif tail["part"]:
            part = words.fraction(tail["count"].lower(), tail["part"].lower())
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
    lead = text[max(0, previous_end) : sign.start()]
    if sign[0].lower().startswith("minus"):
        subtracts = not re.search(r"(?:^|\b(?:is|was|to|at|of|from|reads?|and|then)\s+)$", lead)
    else:
        subtracts = sign[0].startswith("-") and not lead.strip()
    if previous_end >= 0 and (subtracts or (not lead.strip() and sign[0][0] in "mM")):
        return quantity
    return replace(quantity, start=sign.start(), value=-quantity.value)
