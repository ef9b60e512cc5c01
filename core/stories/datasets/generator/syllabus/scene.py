"""The scenes of the syllabus: related quantities, with ways to tell them and to ask for them.

The files in `scenes/` are read line by line. ` | ` parts a line's alternatives, and an indented
line adds more of them. `phrasing` describes what a phrase may hold.

    == shopping 3 idle         a scene: its topic, its weight within the topic, and its flags
    @item = lamp;lamps | …     a word list, with fields; `*name` takes in another list
    price cost: 20..90/5 99    quantities drawn from ranges (with a step) and single values;
                               price1, price2, … are drawn in the same way
    off = price * rate / 100   a quantity that follows from others, and must be whole; `=.` allows
                               two decimals, `=/` a simple fraction, and `=~` any value
    price <- sale / (1 - …)    an inverse that cannot be derived, or the form that a pupil writes
    ! price - cost             an amount that must be above zero
    . it costs $price          a fact; one that states no quantity is always told
    ^ a shop has a sale        a fact that comes first
    + width: #w cm             an attribute of {it}, which may be told or asked for
    ~ price: it was not cheap  what to say when that quantity is asked for
    ?2 off: how much is saved  a question, with its weight. It may also be a noun phrase ("the
                               saving"), or a whole exercise that ends with its own stop
    > off: Answer in dollars.  an instruction at the end, for that question or (with no name) all

The flags are `ordered` (facts keep their order), `idle` (a fact that is not needed may stay) and
`signed` (values may be negative). The word lists of `../scenes/words.txt` serve here too.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..scene import WordLists, add_words

FOLDER = Path(__file__).with_name("scenes")
SEPARATOR = " | "


@dataclass(frozen=True)
class PhraseLine:
    """Alternative ways to say one thing."""

    mark: str  # the line's first character
    name: str  # before the colon: a quantity, or the words for an attribute
    alternatives: tuple[str, ...]
    weight: int = 1


@dataclass(frozen=True)
class SyllabusScene:
    """A relation of the syllabus, with its quantities and wordings."""

    source: str  # its file and line
    topic: str
    weight: int
    flags: frozenset[str]
    words: WordLists
    ranges: dict[str, str]
    formulas: list[tuple[str, str, str]] = field(default_factory=list)  # name, sign, right side
    conditions: list[str] = field(default_factory=list)
    lines: list[PhraseLine] = field(default_factory=list)

    def marked(self, marks: str) -> list[PhraseLine]:
        """The lines that begin with one of `marks`, in order."""
        return [line for line in self.lines if line.mark in marks]


@cache
def syllabus_scenes() -> list[SyllabusScene]:
    """Every scene. What a file declares before its first scene serves all of its scenes."""
    shared = SyllabusScene("", "", 0, frozenset(), {}, {})
    for _, line in _lines(FOLDER.parent.with_name("scenes") / "words.txt"):
        add_words(line, shared.words)
    for _, line in _lines(FOLDER / "words.txt"):
        _read_line(line, shared)

    found = []
    for file in sorted(set(FOLDER.glob("*.txt")) - {FOLDER / "words.txt"}):
        scene = head = _begin(file.name, "== none 0", shared)
        for number, line in _lines(file):
            if line.startswith("=="):
                scene = _begin(f"{file.name}:{number}", line, head)
                found.append(scene)
            else:
                _read_line(line, scene)
    return found


def _lines(file: Path) -> list[tuple[int, str]]:
    """A file's numbered lines, without comments, and with indented ones joined on."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith(" "):
            first_number, start = lines.pop()
            lines.append((first_number, start + SEPARATOR + line.strip()))
        elif line and not line.startswith("#"):
            lines.append((number, line))
    return lines


def _begin(source: str, heading: str, outer: SyllabusScene) -> SyllabusScene:
    _, topic, weight, *flags = heading.split()
    return SyllabusScene(
        source, topic, int(weight), frozenset(flags), dict(outer.words), dict(outer.ranges)
    )


def _read_line(line: str, scene: SyllabusScene) -> None:
    mark = line[0]
    start, _, rest = line.partition(" ")
    if mark == "@":
        rows: list[list[str]] = []
        for entry in rest.removeprefix("= ").split(SEPARATOR):
            rows += scene.words[entry[1:]] if entry.startswith("*") else [entry.split(";")]
        scene.words[start[1:]] = rows
    elif mark == "!":
        scene.conditions.append(rest)
    elif not mark.isalpha():
        name = ""
        if mark in "+~?" or re.match(r"[a-z]+\d*: ", rest):
            name, _, rest = rest.partition(": ")
        scene.lines.append(
            PhraseLine(mark, name, tuple(rest.split(SEPARATOR)), int(start[1:] or 1))
        )
    elif rest.startswith(("=", "<-")):
        sign, _, right_side = rest.partition(" ")
        scene.formulas.append((start, sign, right_side))
    else:
        names, _, values = line.partition(": ")
        scene.ranges.update(dict.fromkeys(names.split(), values))
