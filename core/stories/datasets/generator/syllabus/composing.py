"""Joining facts and a question into an exercise, in one of the ways that people do."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .phrasing import VALUE_SLOT

_NOUN_PHRASE = re.compile(r"(?:the|its|his|her|this|last|(?:[A-Z]\w* )?\S+'s) ")
_LINKING_WORD = re.compile(r"then|later|after|next|finally|first|now|that|of |also|in addition")
_COMMANDS = ("find", "find", "find", "calculate", "work out", "determine")


@dataclass(frozen=True)
class Clause:
    """A fact or a question, with its choices made and its values still to come."""

    text: str
    attribute: str = ""  # such as "width"; the text is then its value
    is_first: bool = False

    @property
    def names(self) -> list[str]:
        """The quantities that it states."""
        return [slot[2] for slot in VALUE_SLOT.finditer(self.text)]


def exercise(facts: Sequence[Clause], question: Clause, subject: str, rng: random.Random) -> str:
    """The text of an exercise. `subject` is the thing whose attributes are told or asked for."""
    attributes = [fact for fact in facts if fact.attribute]
    clauses = [fact.text for fact in facts if not fact.attribute]
    asking = question.text
    if question.attribute:
        asking = f"the {question.attribute} of {{the}} {subject}"
        if attributes and not clauses and rng.random() < 0.45:
            return _asked(f"{asking} {_described(attributes, rng)}", "", rng)
    if attributes:
        clauses.insert(0, _stated(attributes, subject, rng))

    sentences: list[str] = []
    for clause in clauses:
        can_join = sentences and _is_simple(sentences[-1]) and _is_simple(clause)
        if can_join and rng.random() < 0.3:
            sentences[-1] += rng.choice((" and ", ", and ")) + clause
        else:
            sentences.append(clause)

    condition = ""
    can_be_condition = sentences and _can_follow_if(sentences[-1]) and " if " not in asking
    if can_be_condition and not asking.endswith(("?", ".")) and rng.random() < 0.3:
        condition = sentences.pop()
    if question.attribute and sentences and rng.random() < 0.6:
        asking = rng.choice(("its ", "its ", "the ")) + question.attribute
    return " ".join([*(f"{sentence}." for sentence in sentences), _asked(asking, condition, rng)])


def _is_simple(clause: str) -> bool:
    return len(clause) < 70 and not any(sign in clause for sign in (" and ", ",", ". ", ":"))


def _can_follow_if(clause: str) -> bool:
    return not _LINKING_WORD.match(clause) and ". " not in clause and ":" not in clause


def _asked(asking: str, condition: str, rng: random.Random) -> str:
    """A question or a noun phrase as the last sentence, with its "if" clause."""
    if asking.endswith(("?", ".")):
        return asking
    stop, link = "?", "if"
    if _NOUN_PHRASE.match(asking):
        if rng.random() < 0.45:
            asking = f"what is {asking}"
        else:
            asking, stop = f"{rng.choice(_COMMANDS)} {asking}", "."
            link = rng.choice(("if", "if", "given that"))
    if not condition:
        return asking + stop
    if rng.random() < 0.6:
        return f"{link} {condition}, {asking}{stop}"
    return f"{asking} {link} {condition}{stop}"


def _described(attributes: Sequence[Clause], rng: random.Random) -> str:
    """Such as "with base 7 cm and height 4 cm"."""
    opening, form = rng.choice(
        (
            ("with", "{} {}"),
            ("with", "a {} of {}"),
            ("of", "{} {}"),
            ("that has", "a {} of {}"),
            ("whose", "{} is {}"),
            ("if", "its {} is {}"),
            ("when", "the {} is {}"),
        )
    )
    return f"{opening} {_listed(attributes, form)}"


def _stated(attributes: Sequence[Clause], subject: str, rng: random.Random) -> str:
    """Such as "a triangle has a base of 7 cm and a height of 4 cm"."""
    if rng.random() < 0.55:
        form = rng.choice(("a {} of {}", "a {} of {}", "{} {}"))
        return f"{{the}} {subject} has {_listed(attributes, form)}"
    first, *rest = attributes
    opening = f"the {first.attribute} of {{the}} {subject} is {first.text}"
    if not rest:
        return opening
    link = rng.choice((" and ", ". ")) if len(rest) == 1 else ". "
    return opening + link + _listed(rest, rng.choice(("its {} is {}", "the {} is {}")))


def _listed(attributes: Sequence[Clause], form: str) -> str:
    *others, last = (form.format(fact.attribute, fact.text) for fact in attributes)
    return f"{', '.join(others)} and {last}" if others else last
