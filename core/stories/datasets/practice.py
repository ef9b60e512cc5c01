"""The stories of the practice contest that needs no download.

They were drawn once from `generator.generate(2026)`, and are kept in a file so that people's
submissions stay valid when the generator changes. Like SVAMP's, each has its numbers in digits, an
equation of up to three of them, and a whole answer.
"""

import csv
from fractions import Fraction
from functools import cache
from pathlib import Path

from ..algebra.parsing import parse
from .public import Problem

_SPLITS = {"train": slice(0, 740), "test": slice(740, None)}


@cache
def practice_stories(split: str) -> tuple[Problem, ...]:
    """The 740 stories of the split "train", or the 260 of "test"."""
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    return tuple(
        Problem(row["ID"], row["question"], Fraction(row["answer"]), parse(row["equation"]))
        for row in list(csv.DictReader(lines))[_SPLITS[split]]
    )
