"""The word-problem data sets, read into one shape, and SVAMP's split."""

import csv
import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from ...data.registry import locate
from ...errors import DataError
from ..algebra.parsing import parse, parse_or_none, parse_prefix
from ..equations import Equation, Operation, Operator

MASKED_NUMBER = re.compile(r"\bnumber(\d{1,3})\b")  # as MAWPS and SVAMP are often distributed


@dataclass(frozen=True)
class Problem:
    """A story with its answer and, if the data set has one, its equation."""

    id: str
    text: str
    answer: Fraction
    equation: Equation | None = None  # over literal numbers, where the source gives one
    kind: str = ""
    steps: tuple[Equation, ...] = ()  # a worked solution, where the source gives no equation


@cache
def examples() -> tuple[Problem, ...]:
    """The built-in, model-written stories. No model trains or tunes on them."""
    lines = Path(__file__).with_name("examples.jsonl").read_text(encoding="utf-8").splitlines()
    return tuple(
        Problem(
            row["id"], row["text"], Fraction(row["answer"]), parse(row["equation"]), row["kind"]
        )
        for row in map(json.loads, lines)
    )


SVAMP_SPLITS = {
    "train": slice(0, 592),
    "validation": slice(592, 740),
    "test": slice(740, None),
    "held-out": slice(592, None),
    "all": slice(None),
}


def svamp(split: str) -> list[Problem]:
    """One of the `SVAMP_SPLITS`, cut from the stories in the order of their ids' digests."""
    problems = sorted(
        read_public_file("stories/SVAMP.json", _svamp), key=lambda problem: digest(problem.id)
    )
    return problems[SVAMP_SPLITS[split]]


def answers_only(problems: Sequence[Problem]) -> list[Problem]:
    """The problems without their equations."""
    return [replace(problem, equation=None) for problem in problems]


def school_problems() -> list[Problem]:
    """ASDiv and MAWPS; a story that is there in its original wording comes before its copy."""
    return [
        *read_public_file("stories/ASDiv.xml", _asdiv),
        *read_public_file("stories/cogcomp-arithmetic.json", _cogcomp),
        *read_public_file("stories/mawps-asdiv-a.csv", _mawps),
    ]


def digest(text: str) -> str:
    """The SHA-256 of a text, in hexadecimal. It gives an order that nobody chose."""
    return hashlib.sha256(text.encode()).hexdigest()


def read_public_file(file: str, reader: Callable[[str], Iterator[Problem]]) -> list[Problem]:
    """The problems that `reader` finds in the text of one file of a public data set."""
    path = locate(file)
    try:
        return list(reader(path.read_text(encoding="utf-8")))
    except (ValueError, LookupError, TypeError, ElementTree.ParseError) as error:
        raise DataError(f"{path} is not in its data set's format ({error!r}).") from error


def joined(body: str, question: str) -> str:
    """A story from its two parts. A question that already begins with the body stands alone."""
    body, question = body.strip(), question.strip()
    if not body or _letters(question).startswith(_letters(body)):
        return question or body
    full_stop = "" if body[-1] in ".,;:!?" else "."
    return f"{body}{full_stop} {question}".strip()


def unmasked(text: str, numbers: Sequence[str]) -> str:
    """A text with `number0`, `number1`, … filled in. Raises `IndexError` if a number is missing."""
    return MASKED_NUMBER.sub(lambda found: numbers[int(found[1])], text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text


def _svamp(content: str) -> Iterator[Problem]:
    for row in json.loads(content):
        text, answer = joined(row["Body"], row["Question"]), Fraction(str(row["Answer"]))
        yield Problem(row["ID"], text, answer, parse_or_none(row["Equation"]), row["Type"])


_ASDIV_DIVISIONS = {
    "Surplus": Operator.REMAINDER,
    "Floor-Division": Operator.DIVIDE_DOWN,
    "Ceil-Division": Operator.DIVIDE_UP,
}


def _asdiv(content: str) -> Iterator[Problem]:
    """The problems whose formula is plain arithmetic and whose answer is one number."""
    for row in ElementTree.fromstring(content).iter("Problem"):
        field = {child.tag: (child.text or "").strip() for child in row}
        answer = re.fullmatch(r"(-?\d+(?:[./]\d+)?)(?: \(.*\))?", field["Answer"])
        equation = parse_or_none(field["Formula"].partition("=")[0])
        if not answer or equation is None or "x" in field["Formula"]:
            continue
        if isinstance(equation, Operation) and equation.operator is Operator.DIVIDE:
            operator = _ASDIV_DIVISIONS.get(field["Solution-Type"], Operator.DIVIDE)
            equation = replace(equation, operator=operator)
        text = f"{field['Body']} {field['Question']}"
        yield Problem(row.attrib["ID"], text, Fraction(answer[1]), equation, "asdiv")


def _cogcomp(content: str) -> Iterator[Problem]:
    for row in json.loads(content):
        equation = parse_or_none(row["lEquations"][0].upper().replace("X", "").replace("=", ""))
        answer = Fraction(str(row["lSolutions"][0]))
        yield Problem(f"cogcomp-{row['iIndex']}", row["sQuestion"], answer, equation, "mawps")


def _mawps(content: str) -> Iterator[Problem]:
    """This file is masked, with prefix equations; its numbers are put back."""

    for line, row in enumerate(csv.DictReader(content.splitlines())):
        numbers = row["Numbers"].split()
        equation = parse_prefix(unmasked(row["Equation"], numbers))
        text = unmasked(row["Question"], numbers)
        yield Problem(f"mawps-{line}", text, Fraction(row["Answer"]), equation, "mawps")
