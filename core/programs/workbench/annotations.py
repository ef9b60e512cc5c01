"""One annotation: a problem's program or the reason to set it aside, and the votes on it.

As in the paper (Amini et al., 2019), work done below a score on known problems goes back into the
queue, and a program stands when two of three validators accept it. An annotation travels as
MathQA's JSON, with a few fields added.
"""

import json
import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from ...data.rows import TableRow
from ...errors import InputError
from ..datasets.problems import MathQAProblem
from ..language import Program
from ..options import write_options
from .drafts import Draft

FORMAT_VERSION = 1
PASS_MARK = 0.8
PANEL = 3  # validators. Two thirds of them must accept a program, also when more have voted


class UnsolvableReason(StrEnum):
    """Why the paper set a problem aside."""

    NO_WORDS = "no words"
    SEQUENCE = "sequence"
    NEEDS_OPTIONS = "needs the options"
    NON_NUMERIC = "non-numeric"
    DUPLICATE = "duplicate"


class AnnotationStatus(StrEnum):
    """Where an annotation stands, on its way from the queue to the validators' decision."""

    QUEUED = "in the queue"  # no program yet, or one written below the pass mark
    REDONE = "done again"  # it was in the queue, and other work has since taken its place
    UNSOLVABLE = "unsolvable"
    FAILS_CHECKS = "fails the checks"  # only an imported program can
    AWAITING_VOTES = "awaiting votes"
    STANDS = "stands"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Annotation:
    """A problem with a program, or with a reason to set it aside, or so far with neither."""

    problem: MathQAProblem
    program: Program | None = None
    reason: UnsolvableReason | None = None
    annotator: str = ""
    score: float | None = None  # the annotator's, on known problems, when this was written
    votes: Mapping[str, bool] = field(default_factory=dict)  # by validator
    is_redone: bool = field(default=False, compare=False)  # `AnnotationWork` works this out

    @cached_property
    def problem_key(self) -> tuple[str, ...]:
        """The same for all work on one problem."""
        return self.problem.key

    @cached_property
    def key(self) -> tuple[object, ...]:
        """The same for the same work on the same problem, whoever did it."""
        return self.problem_key, self.program, self.reason

    @property
    def draft(self) -> Draft:
        """The program as a draft, which can be run and checked."""
        return Draft(self.problem, self.program)

    @property
    def needs_work(self) -> bool:
        """Whether it has no program yet, or one that was written below the pass mark."""
        is_doubtful = self.score is not None and self.score < PASS_MARK
        return self.reason is None and (self.program is None or is_doubtful)

    @property
    def counted_votes(self) -> list[bool]:
        """One vote for each validator. Where a file has `Ann` and `ann`, the later one counts."""
        return list({person_of(name): vote for name, vote in self.votes.items()}.values())

    def with_votes(self, votes: Mapping[str, bool]) -> "Annotation":
        """With `votes` added, in place of any earlier votes by the same validators."""
        people = {person_of(name) for name in votes}
        others = {name: vote for name, vote in self.votes.items() if person_of(name) not in people}
        return replace(self, votes={**others, **votes})

    @cached_property
    def status(self) -> AnnotationStatus:
        """What follows from the program, its annotator's score and the votes."""
        if self.reason:
            return AnnotationStatus.UNSOLVABLE
        if self.needs_work:
            return AnnotationStatus.REDONE if self.is_redone else AnnotationStatus.QUEUED
        if not self.draft.accepted:
            return AnnotationStatus.FAILS_CHECKS
        votes = self.counted_votes
        panel = max(PANEL, len(votes))
        needed = math.ceil(2 * panel / 3)
        accepting, still_to_vote = sum(votes), panel - len(votes)
        if accepting >= needed:
            return AnnotationStatus.STANDS
        if accepting + still_to_vote >= needed:
            return AnnotationStatus.AWAITING_VOTES
        return AnnotationStatus.REJECTED

    def record(self) -> dict[str, Any]:
        """As an entry of MathQA's JSON, with the added fields that apply."""
        problem, program, reading = self.problem, self.program, self.problem.reading
        record = {
            "Problem": reading.text,
            "Rationale": problem.rationale,
            "options": write_options(problem.options),
            "correct": problem.correct or problem.written_answer,
            "annotated_formula": program.in_numbers(reading.numbers) if program else "",
            "linear_formula": f"{program}|" if program else "",
            "category": problem.category or "",
        }
        added = {
            "as_typed": problem.text if problem.text != reading.text else None,
            "unsolvable": self.reason,
            "annotator": self.annotator or None,
            "annotator_score": self.score,
            "votes": dict(self.votes) or None,
            "status": self.status,
            "format_version": FORMAT_VERSION,
        }
        return record | {name: value for name, value in added.items() if value is not None}


def person_of(name: str) -> str:
    """The same for one name however it is typed: `Ann Lee`, `ann  lee`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_annotation(problem: MathQAProblem, row: TableRow) -> Annotation:
    """The annotation in a row of an exported file. Raises `InputError` if a field is wrong."""
    votes = _value(row.get("votes") or "{}")
    score = _value(row.get("annotator_score") or "null")
    if not isinstance(votes, dict) or not all(isinstance(v, bool) for v in votes.values()):
        raise InputError("its 'votes' must give true or false for each validator's name")
    if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        raise InputError("its 'annotator_score' must be a number from 0 to 1")
    reason = row.get("unsolvable")
    if reason and reason not in list(UnsolvableReason):
        raise InputError(f"its 'unsolvable' must be one of: {', '.join(UnsolvableReason)}")
    problem = replace(problem, text=row.get("as_typed") or problem.text)
    why = UnsolvableReason(reason) if reason else None
    return Annotation(problem, problem.program, why, row.get("annotator"), score, votes)


def _value(cell: str) -> object:
    """What a cell holds, for the fields that are not text."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell
