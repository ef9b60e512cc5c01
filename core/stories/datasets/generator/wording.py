"""From a scene's templates to the words of one story.

[a|b|]        one of these, drawn each time       <had~has>   by the story's tense
{food}        a row of a word list, kept all through the story; {food2} is another row
{food.1}      that row's second field             {gain^}     a verb in the story's tense
{A} … {D}     people; {he} {his} {him} are A's, and {S} is A's name or pronoun
"""

import random
import re
from fractions import Fraction

from ...numbers.words import spell
from .scene import WordLists

_PRONOUNS = {
    "woman": {"he": "she", "his": "her", "him": "her"},
    "man": {"he": "he", "his": "his", "him": "him"},
    "I": {"he": "I", "his": "my", "him": "me"},
}
_FIRST_PERSON = {
    "does I": "do I",
    "has I": "have I",
    "I has": "I have",
    "is I": "am I",
    "I is": "I am",
    "I now has": "I now have",
    "I's": "my",
    "meself": "myself",
}
_CHOICE = re.compile(r"\[([^\[\]]*)\]")  # an innermost [a|b]
_FRACTIONS = {"1/2": "half", "1/3": "a third", "1/4": "a quarter", "3/4": "three quarters"}


class Wording:
    """The cast, props and tense of one story."""

    def __init__(self, words: WordLists, rng: random.Random, *, past: bool) -> None:
        self.words, self.rng = words, rng
        self.past = past or rng.random() < 0.55
        self.rows: dict[str, list[str]] = {}
        self.people: dict[str, str] = {}
        for role, slot in (("D", 5), ("C", 4), ("B", 3), ("A", 2)):
            gender = rng.choice(("woman", "man"))
            self.people[role] = self._row(f"{gender}{slot}")[0]
        if self.past and rng.random() < 0.1:
            self.people["A"] = gender = "I"
        self.people |= _PRONOUNS[gender]
        self.named = False

    def say(self, template: str, value: Fraction | None = None) -> str:
        """Fill a template in, with `value` in the place of its `#`."""
        text, earlier = template, ""
        while text != earlier:
            earlier = text
            text = re.sub(r"<([^<>~]*)~([^<>]*)>", lambda m: m[1 if self.past else 2], text)
            choice = _CHOICE.search(text)
            while choice:
                chosen = self.rng.choice(choice[1].split("|"))
                text = text[: choice.start()] + chosen + text[choice.end() :]
                choice = _CHOICE.search(text)
            text = re.sub(r"\{(\w+)(?:\.(\d))?(\^?)\}", self._slot, text)
        if value is not None:
            text = self._with_value(text, value)
        for wrong, right in _FIRST_PERSON.items():
            text = text.replace(wrong, right)
        return " ".join(text.split())

    def _row(self, slot: str) -> list[str]:
        if slot not in self.rows:
            rows = self.words[slot.rstrip("0123456789")]
            unused = [row for row in rows if row not in self.rows.values()]
            self.rows[slot] = self.rng.choice(unused or rows)
        return self.rows[slot]

    def _slot(self, match: re.Match[str]) -> str:
        slot = match[1]
        if slot == "S":
            slot = "he" if self.named and self.rng.random() < 0.7 else "A"
        if slot in self.people:
            self.named |= slot == "A"
            return self.people[slot]
        if slot == "then":
            return self.rng.choice(self.words[slot])[0]
        row = self._row(slot)
        if match[3] and not self.past:
            verb, space, particle = row[1].partition(" ")
            return (
                verb + ("es" if verb.endswith(("sh", "ch", "x", "o")) else "s") + space + particle
            )
        return row[int(match[2] or 0)]

    def _with_value(self, text: str, value: Fraction) -> str:
        whole, part = divmod(value, 1)
        if "#x" in text:
            times = "twice" if value == 2 else f"{value} times"
            return text.replace("#x", _FRACTIONS.get(str(value), times))
        if part and whole > 0:
            written = f"{whole} {part}"
        elif re.search(r"(?<!\S)# ", text) and self.rng.random() < (0.4 if part else 0.1):
            small = not part and 1 < value < 100
            written = spell(int(value)) if small else _FRACTIONS.get(str(value), str(value))
        else:
            written = str(value)
        return text.replace("#", written)


def compose(facts: list[str], question: str, rng: random.Random) -> str:
    """Join clauses into a story in one of the ways that people do, the careless ones too."""
    clauses = [c.strip() for c in re.sub(r" &(\n|$)", " ", "\n".join(facts)).split("\n") if c]
    if facts and facts[-1].endswith("&") and not question.startswith(("how", "what")):
        return capitalised(f"{clauses[-1]} {question}?")
    sentences: list[str] = []
    for clause in clauses:
        if sentences and len(sentences[-1]) < 90 and rng.random() < 0.35:
            sentences[-1] = _coordinated(sentences[-1], clause, rng)
        else:
            sentences.append(clause)
    style = rng.random() if ". " not in question else 1
    if style < 0.14 and sentences:
        question = f"if {sentences.pop()}, {question}"
    elif style < 0.22 and sentences:
        question = f"{question} if {sentences.pop()}"
    elif style < 0.26 and 0 < len(sentences) < 3:
        question, sentences = f"{question} if {' and '.join(sentences)}", []
    elif style < 0.29:
        question = rng.choice(("work out ", "find ", "can you tell ", "so ")) + question
    text = " ".join([*(capitalised(s) + "." for s in sentences), capitalised(question) + "?"])
    if rng.random() < 0.06:
        text = text.lower()
        text = re.sub(r"[.?,](?= |$)", "", text) if rng.random() < 0.6 else text
    return text


def capitalised(text: str) -> str:
    """The text with a capital first letter, and the rest as it was."""
    return text[:1].upper() + text[1:]


def _coordinated(first: str, second: str, rng: random.Random) -> str:
    """ "Mia has 3 pens" and "she has 4 hats" become "Mia has 3 pens and 4 hats"."""
    shape = r"(.*?)\b(?:also )?(\w+) (\$?\d.*)"
    left, right = re.fullmatch(shape, first), re.fullmatch(shape, second)
    if left and right and not re.search(r"(,| while| but| and) [^\d$]| than ", first):
        subject, thing = left[1].strip(), re.match(r"(a|the|each|there|it) ", left[1])
        if right[1].strip() == subject or (right[1].strip() in ("he", "she") and not thing):
            if left[2] != right[2]:
                return f"{first} and {right[2]} {right[3]}"
            return f"{first.replace(' and ', ', ')} and {right[3]}"
    return first + rng.choice((" and ", " and ", ", and ", " but ", ", ", " while ")) + second
