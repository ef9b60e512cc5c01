"""GSM8K's training set (Cobbe et al., 2021), with each worked solution read as a list of steps."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ..algebra.parsing import parse_or_none
from ..equations import Equation, Literal, Operation, evaluate, operations
from .public import Problem, digest, read_public_file

_CALCULATOR_NOTE = re.compile(r"<<([^=>]*)=")
_SUM_IN_PROSE = re.compile(r"([^=:;]*)=(?=\s*\$?\s*(\d[\d,]*(?:\.\d+)?|\.\d+))")


def gsm8k(split: str = "all") -> list[Problem]:
    """One part of the training set: "train", "calibration", "held-out" or "all".

    The stories are sorted by the SHA-256 of their text. The first 300 are held out as a test, the
    next 300 fit the verifier and the confidence, and the rest are trained on.
    """
    parts = {
        "held-out": slice(0, 300),
        "calibration": slice(300, 600),
        "train": slice(600, None),
        "all": slice(None),
    }
    return read_public_file("stories/gsm8k-train.jsonl", partial(_read, part=parts[split]))


def solution_steps(solution: str, answer: Fraction) -> tuple[Equation, ...]:
    """The sums of a solution, from its calculator notes or, where a line has none, its prose."""
    steps: list[Equation] = []
    for line in solution.splitlines():
        notes = [parse_or_none(note) for note in _CALCULATOR_NOTE.findall(line)]
        noted = [note for note in notes if isinstance(note, Operation)]
        steps += noted or _sums_in_prose(re.sub("<<.*?>>", "", line))
    while (
        answer in [evaluate(step, ()) for step in steps[:-1]] and evaluate(steps[-1], ()) != answer
    ):
        steps.pop()  # a check that follows the answer
    if not steps or evaluate(steps[-1], ()) != answer:
        steps.append(Literal(answer))  # the last step was done silently
    return tuple(steps)


def _read(content: str, part: slice) -> Iterator[Problem]:
    rows = enumerate(map(json.loads, content.splitlines()))
    for line, row in sorted(rows, key=lambda numbered: digest(numbered[1]["question"]))[part]:
        solution, _, stated = row["answer"].rpartition("####")
        answer = Fraction(stated.replace(",", ""))
        steps = solution_steps(solution, answer)
        yield Problem(f"gsm8k-{line}", row["question"], answer, kind="gsm8k", steps=steps)


def _sums_in_prose(line: str) -> list[Equation]:
    """In "so she has 43 eggs - 18 eggs = 25", the longest sum before `=` that gives its result."""
    sums: list[Equation] = []
    for found in _SUM_IN_PROSE.finditer(line):
        result = Fraction(found[2].replace(",", ""))
        left = re.sub(r"/ ?[a-z]+", "", found[1].lower())  # the unit of "$12/craft"
        left = re.sub(r"(?<=[\d)]) ?(?=\()", " * ", re.sub(r"(?<![a-z])x(?![a-z])", "*", left))
        left = re.sub(r"(\d+) (\d+/\d+)", r"(\1 + \2)", left)
        for percent in (r"(\1 / 100)", r"\1"):
            text = re.sub(r"(\d+(?:\.\d+)?) ?%", percent, left)
            tokens = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+|[-+*/×÷−–()]", text)
            candidates = (parse_or_none(" ".join(tokens[start:])) for start in range(len(tokens)))
            fitting = [
                c for c in candidates if c and any(operations(c)) and evaluate(c, ()) == result
            ]
            if fitting:
                sums.append(fitting[0])
                break
    return sums
