"""Reading quantities as people write them: 1,250, $.80, 2 1/2, −12, twenty-one, half, a dozen.

One pattern finds the candidates from left to right; each kind then has a small reader, which may
turn a candidate down from its context ("no one", "the second half", "three quarters and a dime").
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ...data.markup import without_markup
from ...errors import InputError
from . import words
from .clock import find_clock_times, is_about_ratios
from .rounding import find_rounding

MAX_DIGITS = 30


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: Fraction
    after: str = ""  # words that the span swallowed: "twice" is masked as "n0 times"
    note: str = ""  # how it was read, where a reader might doubt it
    is_clock_time: bool = False  # then its value is minutes after midnight


_LOOK_ALIKES = str.maketrans("−–‐‑⁄∕\u00a0\u2009\u2007", "----//\u202f\u202f\u202f")
_VULGAR = "[¼-¾⅐-⅞]"
_MEASURE = r"(?:cups?|hours?|miles?|pounds?|inch(?:es)?|lit(?:er|re)s?|met(?:er|re)s?|kg|km)"
_MONEY_WORDS = r"[$¢]|\b(?:dollars?|money|change|how many quarters)\b"
_PATTERN = re.compile(
    rf"""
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
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SCALE = "|".join(words.SCALES)
_SMALLER_SCALE = re.compile(
    rf"\s+(?:and\s+)?(?P<count>\d{{1,3}}|{words.BELOW_100})\s+(?P<scale>{_SCALE})s?\b",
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
_LABEL_BEFORE_HUNDREDS = re.compile(  # "In Year 4 120 pupils …"
    r"\b(?:Year|Grade|Class|Form|Room|Level|Day|Week|Bus|Route|Stage|Round|Team|Group|Table)"
    r" (\d\d?)(?= \d{3}\b)"
)
_TAIL = re.compile(
    rf"""(?P<of_a>\s+(?:of\s+)?a)? \s+(?P<scale>{_SCALE}|dozen)s?\b
    | (?:\s+and\s+|-and-)
        (?:(?P<count>an?|{words.BELOW_100})[- ]|(?=half\s+(?!(?:an?|the|as|that)\b)))
        (?P<part>{words.PART})\b(?!\s+of\b)
    | \s+point(?P<decimals>(?:\s+(?:zero|{words.ONES})\b)+)
    | (?P<degrees>\s*(?:°\s?[CF]?|degrees?(?:\s+[CF]\w*)?))?\s+(?P<below>below\s+zero)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"(?:(?<![\w)%.-])-[$£€]?|\b(?:negative|minus)\s)$", re.IGNORECASE)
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


def read_quantities(text: str, *, for_syllabus: bool = False) -> tuple[Quantity, ...]:
    """Every quantity of a text, in order, with its place in that text.

    With `for_syllabus`, a time of day is a quantity, the terms of a ratio such as 1:50 are two, and
    the number in an instruction to round is none.
    """
    unmarked = without_markup(text)
    plain = "".join(map(_plain, unmarked.text))  # one character for one, so that places hold
    if re.search(rf"\d(?:[.,'’ \u202f]?\d){{{MAX_DIGITS}}}", re.sub(r"\b\d\d? ", "; ", plain)):
        raise InputError(f"A number in the story has more than {MAX_DIGITS} digits.")
    for label in _LABEL_BEFORE_HUNDREDS.finditer(plain):
        plain = _blanked(plain, *label.span(1))

    quantities = []
    if for_syllabus:
        for time in find_clock_times(plain):
            quantities.append(
                Quantity(time.start, time.end, Fraction(time.minutes), is_clock_time=True)
            )
            plain = _blanked(plain, time.start, time.end)
        rounding = find_rounding(plain)
        if rounding:
            plain = _blanked(plain, rounding.start, rounding.end)
        if is_about_ratios(plain):
            plain = plain.replace(":", ";")
    quantities += _scan(plain)

    placed: list[Quantity] = []
    for quantity in sorted(quantities, key=lambda quantity: quantity.start):
        start, end = unmarked.original_span(quantity.start, quantity.end)
        if not placed or start >= placed[-1].end:  # one piece of markup is one quantity at most
            placed.append(replace(quantity, start=start, end=end))
    return tuple(placed)


def read_number(text: str) -> Fraction:
    """A text that is one quantity and nothing more, such as an answer or a correction."""
    text = without_markup(text).text.strip().strip("$£€%").strip()
    found = read_quantities(text)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        raise InputError(f"{text!r} is not a number. Write it like 12, -4, 2.5 or 3/4.")
    return found[0].value


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "_" * (end - start) + text[end:]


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
    while True:
        match = _PATTERN.search(text, position)
        if not match:
            return
        position = match.end()
        if match["label"]:
            continue
        quantity = _read_digits(match) or _read_words(match, text)
        if quantity:
            quantity = _with_scale_letter(quantity, text)
            quantity = _with_sign(_with_tail(quantity, text), text, previous_end)
            position = previous_end = quantity.end
            yield quantity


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
    if count == "three" and not followed and not re.search(_MONEY_WORDS, text, re.IGNORECASE):
        followed = re.match(r"\s*[.,;!?]", after)  # "he loses three quarters."
    if count in ("a", "one") and not followed:
        followed = re.match(rf"\s+(?:{_SCALE})\b", after)  # "a quarter million"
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
    lead = text[max(0, previous_end) : sign.start()]
    if sign[0].lower().startswith("minus"):
        subtracts = not re.search(r"(?:^|\b(?:is|was|to|at|of|from|reads?|and|then)\s+)$", lead)
    else:
        subtracts = sign[0].startswith("-") and not lead.strip()
    if previous_end >= 0 and (subtracts or (not lead.strip() and sign[0][0] in "mM")):
        return quantity
    return replace(quantity, start=sign.start(), value=-quantity.value)
