"""Problems, and the files that hold them: MathQA's JSON and AQuA's JSON Lines."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ..data.registry import locate
from ..errors import DataError, InputError
from ..store import fingerprint
from .arithmetic import Value
from .executor import Trace, trace
from .language import Program, parse
from .operations import Category
from .options import TOLERANCE, Match, Option, nearest, read_options, relative_error
from .text import Reading, read


class Split(StrEnum):
    EXAMPLES = "examples"  # model-written, and always there
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"
    CHALLENGE = "challenge"
    AQUA_DEV = "aqua-dev"
    AQUA_TEST = "aqua-test"

    @property
    def path(self) -> Path:
        if self is Split.EXAMPLES:
            return Path(__file__).with_name("examples.json")
        stem = "challenge_test" if self is Split.CHALLENGE else self
        return locate(f"mathqa/{stem}.{'jsonl' if self.is_aqua else 'json'}")

    @property
    def is_aqua(self) -> bool:
        return self.startswith("aqua")

    @property
    def available(self) -> bool:
        try:
            return self.path.is_file()
        except DataError:
            return False


@dataclass(frozen=True)
class Problem:
    """Only `text` and `written_options` are ever read to solve it; the rest is for marking."""

    text: str
    written_options: str | tuple[str, ...] = ""
    correct: str | None = None  # a letter
    formula: str | None = None  # the gold program
    category: Category | None = None
    id: str = ""
    rationale: str = ""

    @cached_property
    def reading(self) -> Reading:
        return read(self.text)

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return read_options(self.written_options)

    @property
    def key(self) -> tuple[str, ...]:
        """The same for the same problem, whichever file it came from."""
        return self.reading.text, *(option.text for option in self.options)

    @cached_property
    def answer(self) -> Option | None:
        return next((option for option in self.options if option.letter == self.correct), None)

    @cached_property
    def program(self) -> Program | None:
        """The gold program, when there is one that can be read."""
        try:
            return parse(self.formula) if self.formula else None
        except InputError:
            return None

    @property
    def gold(self) -> Trace | None:
        return trace(self.program, self.reading.numbers) if self.program else None

    @cached_property
    def gold_match(self) -> Match | None:
        """The option nearest to the gold program's value."""
        gold = self.gold
        return None if gold is None or gold.value is None else nearest(gold.value, self.options)

    @property
    def gold_is_nearest(self) -> bool:
        return self.is_answer(self.gold_match)

    @property
    def gold_is_sound(self) -> bool:
        """Whether the gold program comes within the tolerance of its own answer."""
        return self.gold_match is not None and self.gold_match.close and self.gold_is_nearest

    def is_reached(self, value: Value | None) -> bool:
        """Whether a value is within the tolerance of the correct option's."""
        target = self.answer.value if self.answer else None
        if value is None or target is None:
            return False
        return relative_error(float(value), float(target)) <= TOLERANCE

    def is_answer(self, match: Match | None) -> bool:
        """Whether this is the correct option's value; a few problems offer that value twice."""
        return bool(match and self.answer and match.option.value == self.answer.value)


@lru_cache(maxsize=len(Split))
def _load(path: Path, split: Split, changed: int) -> tuple[Problem, ...]:
    records = read_records(path.read_bytes(), path.name)
    return tuple(problem_from(record, f"{split}-{i}") for i, record in enumerate(records))


def load_split(split: Split) -> tuple[Problem, ...]:
    """A split's problems, each with an id such as `dev-17`. Nothing is downloaded."""
    return _load(split.path, split, split.path.stat().st_mtime_ns)


def data_fingerprint(problems: Sequence[Problem]) -> str:
    return fingerprint(f"{p.text}{p.written_options}{p.correct}{p.formula}" for p in problems)


def read_records(content: bytes, name: str) -> list[Any]:
    """The entries of a JSON list, a single JSON object, or JSON Lines."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not JSON: byte {error.start} is not Unicode.") from error
    records: list[Any] = []
    decoder, position, end = json.JSONDecoder(), 0, len(text.rstrip())
    try:
        while position < end:
            while text[position].isspace():
                position += 1
            value, position = decoder.raw_decode(text, position)
            records += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not MathQA's or AQuA's JSON: {error}.") from error
    if not records:
        raise InputError(f"{name} holds no problems.")
    return records


def problem_from(record: Any, id: str) -> Problem:
    """One entry of a MathQA or AQuA file."""
    if not isinstance(record, Mapping):
        raise InputError(f"Entry {id} is not a JSON object.")
    fields = {str(key).lower(): value for key, value in record.items()}
    text = fields.get("problem", fields.get("question"))
    if not isinstance(text, str):
        raise InputError(f"Entry {id} has no text under 'Problem' or 'question'.")
    options = fields.get("options") or ""
    if not isinstance(options, str | list):
        raise InputError(f"Entry {id} has 'options' that are neither text nor a list.")
    formula = fields.get("linear_formula") or fields.get("annotated_formula")
    return Problem(
        text,
        options if isinstance(options, str) else tuple(map(str, options)),
        str(fields.get("correct") or "").strip().lower() or None,
        formula if isinstance(formula, str) else None,
        next((category for category in Category if category == fields.get("category")), None),
        id,
        str(fields.get("rationale") or ""),
    )
