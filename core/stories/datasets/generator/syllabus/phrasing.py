"""From a scene's phrases to words.

[a|b|]       one of these, drawn each time
<had~has>    by the story's tense
{item}       a row of a word list, kept with its choices all through the story;
                 {item2} is another row
{item.1}     that row's second field
@  @@        in a row of {step3}: 3 and 2. So a row can hold its own quantities and its own
             piece of a formula, and rows can be chained or nested
{A} … {D}    people. {he} {his} {him} are A's, and {S} is A's name or pronoun
{the}        "a" when the next word is new, and "the" after that
#x           the value of x; $x is money, #/x a fraction, #:x a time, #*x "twice" or "3 times"
"""

import random
import re
from collections.abc import Mapping
from fractions import Fraction

from ....numbers.clock import DAY, HOUR
from ....numbers.words import spell
from ..scene import WordLists

VALUE_SLOT = re.compile(r"(#[/:*]?|\$)([a-z]+\d*)")

_LIST_SLOT = re.compile(r"\{(?!S\}|the\})([A-Za-z]+)(\d*)(?:\.(\d))?\}")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_FRACTION_OF = re.compile(r"(?<!\d )(?<!\d)\d/\d(?= (?:of|as|full)\b)")
_FRACTION_OF_UNITS = re.compile(
    r"(?<!\d )\b(\d/\d+) (cup|pound|yard|mile|gallon|hour|litre|\w*met(?:er|re)|kilogram)s\b"
)
_PRONOUNS = {"she": ("she", "her", "her"), "he": ("he", "his", "him")}
_FRACTION_WORDS = {
    "1/2": "half",
    "1/3": "a third",
    "2/3": "two thirds",
    "1/4": "a quarter",
    "3/4": "three-quarters",
    "2/5": "two-fifths",
}


class Phrasing:
    """The cast, props, tense and notation of one story."""

    def __init__(self, words: WordLists, rng: random.Random) -> None:
        self.words, self.rng = words, rng
        self.is_past = rng.random() < 0.5
        self.rows: dict[str, list[str]] = {}
        self.taken: set[tuple[str, int]] = set()  # each list's rows that are in use
        for number, role in enumerate("DCBA", 1):
            gender = rng.choice(("she", "he"))
            self.rows[role] = self._row(f"{gender}name", str(number))
        for slot, pronoun in zip(("he", "his", "him"), _PRONOUNS[gender], strict=True):
            self.rows[slot] = [pronoun]

    def expand(self, phrase: str) -> str:
        """Make a phrase's choices. Its values, {S} and {the} wait for `finish`."""
        text, earlier = phrase, ""
        while text != earlier:
            earlier = text
            text = re.sub(r"<([^<>~]*)~([^<>]*)>", lambda m: m[1 if self.is_past else 2], text)
            text = self._chosen(text)
            text = _LIST_SLOT.sub(lambda m: self._row(m[1], m[2])[int(m[3] or 0)], text)
        return " ".join(text.split())

    def finish(self, text: str, values: Mapping[str, Fraction]) -> str:
        """A whole story as it is printed: with values, pronouns, articles and capital letters."""
        text = VALUE_SLOT.sub(lambda m: self._written(m[1], values[m[2]]), text)
        text = _FRACTION_OF_UNITS.sub(self.rng.choice((r"\1 \2", r"\1 of a \2")), text)
        if self.rng.random() < 0.45:
            text = _FRACTION_OF.sub(lambda m: _FRACTION_WORDS.get(m[0], m[0]), text)
        text = re.sub(r"\{S\}('s)?", self._name_or_pronoun, text)
        text = re.sub(r"\{the\} (?=(\S+?)\b)", _article, text)
        text = re.sub(r"\b([Aa]) (?=(?!uni|use|eu|one)[aeiou]|hour|8|1[18]\b)", _an, text)
        text = re.sub(r"\b([Aa]n? [\d.,]+) (dollar|euro)s\b", r"\1-\2", text)
        text = re.sub(r"(?<![\d.,/])\b(1 (?:hour|minute|year|day|week|pound|cup))s\b", r"\1", text)
        text = re.sub(r" (?=[,.?](?!\d))", "", " ".join(text.split()))
        text = re.sub(r"(?:^|(?<!\.[am])[.?!] )[a-z]", lambda m: m[0].upper(), text)
        text = re.sub(r"[.,]\.", ".", text).replace(",?", "?")
        return text.replace("%", " per cent") if self.rng.random() < 0.06 else text

    def _chosen(self, text: str) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda m: self.rng.choice(m[1].split("|")), text)
        return text

    def _row(self, name: str, number: str) -> list[str]:
        slot = name + number
        if slot not in self.rows:
            rows = self.words[name]
            places = range(len(rows))
            place = self.rng.choice([p for p in places if (name, p) not in self.taken] or places)
            self.taken.add((name, place))
            previous = str(int(number or 1) - 1)
            numbered = (text.replace("@@", previous).replace("@", number) for text in rows[place])
            self.rows[slot] = [self._chosen(text) for text in numbered]
        return self.rows[slot]

    def _name_or_pronoun(self, slot: re.Match[str]) -> str:
        before, name = slot.string[: slot.start()], self.rows["A"][0]
        is_known = name in before or "{S}" in before
        is_alone = not any(self.rows[role][0] in before for role in "BCD")
        if is_known and is_alone and self.rng.random() < 0.9:
            return self.rows["his" if slot[1] else "he"][0]
        return name + (slot[1] or "")

    def _written(self, style: str, value: Fraction) -> str:
        if value < 0:
            return "-" + self._written(style, -value)
        if style == "$":
            amount = f"{int(value):,}" if value.denominator == 1 else f"{float(value):,.2f}"
            return self._row("currency", "")[0].replace("_", amount)
        if style == "#:":
            hour, minute = divmod(int(value) % DAY, HOUR)
            clock, morning, afternoon = self._row("clock", "")
            if clock == "24":
                return f"{hour:02}:{minute:02}"
            return f"{hour % 12 or 12}:{minute:02}{morning if hour < 12 else afternoon}"
        if style == "#*":
            return "twice" if value == 2 else f"{spell(int(value))} times"
        if style == "#/" and value.denominator > 1:
            whole, part = divmod(value, 1)
            return f"{whole} {part}" if whole else str(part)
        if value.denominator > 1:
            return f"{float(value):.4f}".rstrip("0")
        return f"{int(value):,}" if value > 2100 else str(value)


def _article(slot: re.Match[str]) -> str:
    is_known = re.search(rf"\b{re.escape(slot[1])}\b", slot.string[: slot.start()])
    return "the " if is_known else "a "


def _an(article: re.Match[str]) -> str:
    """ "An" for "a", but not for the label in "angle A is"."""
    before = article.string[: article.start()]
    is_label = article[1] == "A" and before and not before.endswith((". ", "? "))
    return article[0] if is_label else f"{article[1]}n "
