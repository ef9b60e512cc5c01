"""The first step of reading a number: one pattern finds a candidate, and a reader gives its value.

A reader may turn a candidate down from its context: "no one", "the second half", "three quarters
and a dime".
"""

import re
import unicodedata
from fractions import Fraction

from ...errors import InputError
from . import words
from .quantity import Quantity

MAX_DIGITS = 30

_VULGAR = "[¼-¾⅐-⅞]"
_MEASURE = r"(?:cups?|hours?|miles?|pounds?|inch(?:es)?|lit(?:er|re)s?|met(?:er|re)s?|kg|km)"
_MONEY_WORDS = r"[$¢]|\b(?:dollars?|money|change|how many quarters)\b"
CANDIDATE = re.compile(
    rf"""
    (?= [\d.] | {_VULGAR} | \b[a-z] ) (?:  # this look ahead passes quickly over all other places
      (?P<label> \d{{1,2}}:[0-5]\d\b | \d+/\d+/\d+ | \d+(?:st|nd|rd|th)\b
        | \b(?!(?:rs|rp|rm|usd|eur|php|ksh|x)\d|(?-i:R)\d[,.]?\d)[a-z]+\d\w*
        | \b(?:[ckm]?m|ft|in|yd)\^[23]\b
        | (?:{words.TENS})[- ]{words.ORDINAL}\b )
    | (?P<mantissa>\d+(?:\.\d+)?) (?: e | \s*[x×*]\s*10\s*\^\s*\{{? )
        (?P<exponent>[-+]?\d\d?)\b \}}?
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
    | \b(?P<count>an?|(?!(?:{words.TENS})[- ]{words.ORDINAL}\b){words.BELOW_100})
        (?P<joint>[- ])(?P<part>{words.PART})\b
    | \b(?P<word> {words.CARDINAL} | (?:a\s+)?dozen | half | twice | thrice
        | (?:double|triple)(?=\s+(?:the|that|as|what|his|her|their|my)\b) )\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUN_BEFORE = re.compile(
    r"\b(?:no|each|every|any|some|the|this|that|which|other|another|last|next|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie|\d+)th|\d+(?:st|nd|rd)"
    r"|first|second|third"
    r"|new|old|big|small|little|large|\w+(?:gg|ll|rg|ng|rt|ld)e(?:r|st)|red|blue|green)[ -]$"
)
_PRONOUN_AFTER = re.compile(r"\s+(?:another|by one|can|could|must|should)\b|['’]s\b")
_OPENING_TIME = re.compile(
    r"\s+(?:(?:sunny|rainy|cold|fine|winter|summer)\s+)?(?:\w*day|morning|afternoon|evening|night"
    r"|week|weekend|summer|winter|year|time)\b(?!\s+(?:has|is|costs?)\b)"
)


def read_candidate(match: re.Match[str]) -> Quantity | None:
    """The quantity for a match of `CANDIDATE`, or None if it is not a number after all."""
    if match["label"]:  # such as 3rd, B12 or a date
        return None
    return _read_digits(match) or _read_words(match, match.string)


def _read_digits(match: re.Match[str]) -> Quantity | None:
    note = ""
    if match["mantissa"]:
        if abs(int(match["exponent"])) > MAX_DIGITS:
            raise InputError(f"A number in the story has more than {MAX_DIGITS} digits.")
        value = Fraction(f"{match['mantissa']}e{match['exponent']}")
    elif match["top"]:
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
    unit = match["unit"]
    if unit:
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
    if count in ("a", "one") and not followed:  # "a quarter-mile track"
        followed = re.match(rf"-{_MEASURE}\b", after)
    if count == "three" and not followed and not re.search(_MONEY_WORDS, text, re.IGNORECASE):
        followed = re.match(r"\s*[.,;!?]", after)  # "he loses three quarters."
    if count in ("a", "one") and not followed:
        followed = re.match(rf"\s+(?:{words.SCALE})\b", after)  # "a quarter million"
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
