"""Scenes: small worlds of related quantities, each with ways to tell it and to ask for it.

The files in `scenes/` are read line by line:

    @food = apples;apple, *fruit   a word list, with fields; `*` takes in another list
    == change 5 shuffle            a scene: its kind, its weight, and any of the flags
                                   shuffle (any order), past, signed, free (any value will do)
    had: 20..90/5                  a quantity drawn from a range (with a step) or from a list
    lost?: 2 3 1/2                 one that may be absent from a story
    left = had - lost              a quantity that follows from others, and needs them all;
    left := had - lost             or that does without the absent ones
    . {A} {had} # {food}           a way to tell the last quantity; `#` is its value
    ! in # days                    a way to tell it at the end of the question
    ? how many are left            a way to ask for it
    ~ {A} lost some                what to say when it is not told

A leading `^` puts a sentence first, and a final `&` joins it to the next. `wording` has the rest.
"""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path

WordLists = dict[str, list[list[str]]]


@dataclass(frozen=True)
class Fact:
    """A quantity of a scene, with the phrases that tell it or ask for it."""

    name: str
    values: tuple[Fraction, ...]  # to draw from; none if it has a definition
    definition: str
    optional: bool  # drawn: it may be absent; defined: it does without absent ones
    phrases: dict[str, list[str]] = field(default_factory=lambda: {mark: [] for mark in ".!?~"})


@dataclass(frozen=True)
class Scene:
    """A small world of related quantities."""

    kind: str
    weight: int
    flags: frozenset[str]
    words: WordLists
    facts: list[Fact] = field(default_factory=list)


@cache
def scenes() -> list[Scene]:
    """Every scene of the files in `scenes/`."""
    folder = Path(__file__).with_name("scenes")
    shared: WordLists = {}
    found: list[Scene] = []
    for name in ("words", "adding", "multiplying", "measuring"):
        for line in (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("@"):
                add_words(line, found[-1].words if found else shared)
            elif line.startswith("=="):
                _, kind, weight, *flags = line.split()
                found.append(Scene(kind, int(weight), frozenset(flags), dict(shared)))
            elif line[:1].isalpha():
                found[-1].facts.append(_fact(line))
            elif line and not line.startswith("#"):
                found[-1].facts[-1].phrases[line[0]].append(line[2:])
    return found


def add_words(line: str, words: WordLists) -> None:
    """Read one `@name = …` line into `words`."""
    name, _, entries = line[1:].partition(" = ")
    words[name] = [
        row
        for entry in map(str.strip, entries.split(","))
        for row in (words[entry[1:]] if entry.startswith("*") else [entry.split(";")])
    ]


def _fact(line: str) -> Fact:
    name, sign, rest = re.split(r"(\?:|:| :=| =) ", line, maxsplit=1)
    if "=" in sign:
        return Fact(name, (), rest, optional=":" in sign)
    span = re.fullmatch(r"(-?\d+)\.\.(\d+)(?:/(\d+))?", rest)
    if span:
        values = tuple(map(Fraction, range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))))
    else:
        values = tuple(map(Fraction, rest.split()))
    return Fact(name, values, "", optional="?" in sign)
