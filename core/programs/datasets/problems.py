"""A problem with what is known of its answer, and where the built-in sets of them lie."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...data.registry import locate
from ...errors import DataError, InputError
from ...serving import typed_text
from ...storage.store import fingerprint
from ..arithmetic import Value
from ..executor import Trace, trace
from ..language import Program, parse
from ..notation.characters import check_length
from ..notation.option_values import option_value
from ..operations import Category
from ..options import TOLERANCE, Option, OptionMatch, nearest, read_options, relative_error
from ..text import Reading, read

# Problems come in tens of thousands and are shared, so none of them keeps what is read from it.
_read = lru_cache(maxsize=256)(read)
_read_options = lru_cache(maxsize=256)(read_options)
_parse = lru_cache(maxsize=1024)(parse)


class ProblemSplit(StrEnum):
    """The built-in sets of problems."""

    EXAMPLES = "examples"  # model-written, and always there
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"
    CHALLENGE = "challenge"
    AQUA_DEV = "aqua-dev"
    AQUA_TEST = "aqua-test"

    @property
    def path(self) -> Path:
        """The set's file. Raises `DataError` if it is not downloaded."""
        if self is ProblemSplit.EXAMPLES:
            return Path(__file__).with_name("examples.json")
        stem = "challenge_test" if self is ProblemSplit.CHALLENGE else self
        suffix = "jsonl" if self.startswith("aqua") else "json"
        return locate(f"mathqa/{stem}.{suffix}")

    @property
    def available(self) -> bool:
        """Whether the set is on this machine."""
        try:
            return self.path.is_file()
        except DataError:
            return False


@dataclass(frozen=True, slots=True)
class MathQAProblem:
    """Only `text` and `written_options` are ever read to solve it; the rest is for marking."""

    text: str
    written_options: str | tuple[str, ...] = ""
    correct: str | None = None  # a letter
    formula: str | None = None  # the gold program
    category: Category | None = None
    id: str = ""
    rationale: str = ""
    written_answer: str = ""  # a number, for a problem without options

    def packed(self) -> dict[str, object]:
        """As JSON, without its id."""
        return {
            "text": self.text,
            "options": self.written_options,
            "correct": self.correct,
            "answer": self.written_answer,
            "program": self.formula,
            "category": self.category,
            "rationale": self.rationale,
        }

    @classmethod
    def unpack(cls, id: str, row: Mapping[str, Any]) -> "MathQAProblem":
        """The reverse of `packed`."""
        options = row["options"] if isinstance(row["options"], str) else tuple(row["options"])
        category = Category(row["category"]) if row["category"] else None
        return cls(
            row["text"],
            options,
            correct=row["correct"],
            formula=row["program"],
            category=category,
            id=id,
            rationale=row["rationale"],
            written_answer=row["answer"],
        )

    @property
    def reading(self) -> Reading:
        """The text's tokens and numbers. Raises `InputError` if it cannot be read."""
        return _read(self.text)

    @property
    def options(self) -> tuple[Option, ...]:
        """The options with their values. Raises `InputError` if they cannot be read."""
        return _read_options(self.written_options, self.text)

    @property
    def key(self) -> tuple[str, ...]:
        """The same for the same problem, whichever file it came from."""
        return self.reading.text, *(option.text for option in self.options)

    @property
    def answer(self) -> Option | None:
        """The correct option. Without options, the answer is one that has no letter."""
        if self.written_answer:
            return Option("", self.written_answer, option_value(self.written_answer, self.text))
        return next((option for option in self.options if option.letter == self.correct), None)

    @property
    def program(self) -> Program | None:
        """The gold program, when there is one that can be read."""
        try:
            return _parse(self.formula) if self.formula else None
        except InputError:
            return None

    @property
    def gold(self) -> Trace | None:
        """The gold program, run on the problem's numbers."""
        return trace(self.program, self.reading.numbers) if self.program else None

    @property
    def gold_match(self) -> OptionMatch | None:
        """The option nearest to the gold program's value."""
        gold = self.gold
        if gold is None or gold.value is None:
            return None
        if not self.options and self.answer:
            return nearest(gold.value, [self.answer])
        return nearest(gold.value, self.options)

    @property
    def gold_is_nearest(self) -> bool:
        """Whether the correct option is at least the nearest to the gold program's value."""
        return self.is_answer(self.gold_match)

    @property
    def gold_steps(self) -> int:
        """The length of the gold program, or 0 if there is none."""
        return len(self.program.steps) if self.program else 0

    @property
    def gold_is_sound(self) -> bool:
        """Whether the gold program comes within the tolerance of its own answer."""
        match = self.gold_match
        return match is not None and match.close and self.is_answer(match)

    def is_reached(self, value: Value | None) -> bool:
        """Whether a value is within the tolerance of the correct option's."""
        target = self.answer.value if self.answer else None
        if value is None or target is None:
            return False
        return relative_error(float(value), float(target)) <= TOLERANCE

    def is_answer(self, match: OptionMatch | None) -> bool:
        """Whether this is the correct option's value; a few problems offer that value twice."""
        return bool(match and self.answer and match.option.value == self.answer.value)


def containing(problems: Sequence[MathQAProblem], query: str) -> Sequence[MathQAProblem]:
    """The problems that have all the words of `query`, or for `#12` the one of that number."""
    check_length(query, typed_text.LINE, "search")
    number = re.fullmatch(r"\s*#\s*(\d+)\s*", query)
    if number:
        return [problem for problem in problems if problem.id.endswith(f"-{number[1]}")]
    for word in set(query.lower().split()):
        problems = [problem for problem in problems if word in problem.text.lower()]
    return problems


def data_fingerprint(problems: Sequence[MathQAProblem]) -> str:
    """A digest of the problems. Stored runs hold it, so its text must not change."""
    return fingerprint(
        f"{p.text}{p.written_options}{p.correct}{p.formula}{p.written_answer}" for p in problems
    )
