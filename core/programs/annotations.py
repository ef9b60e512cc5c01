"""A person's annotation work: programs, problems set aside, practice marks and validation votes.

As in the paper (Amini et al., 2019), work done below a score on known problems goes back into the
queue, and a program stands when two of three validators accept it. The work travels as MathQA's
JSON, with a few fields added.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..scores import Accuracy
from .drafts import Draft
from .language import Program, parse
from .operations import Category
from .options import write_options
from .problems import Problem, problem_from, read_records

PASS_MARK = 0.8


class Reason(StrEnum):
    """Why the paper set a problem aside."""

    NO_WORDS = "no words"
    SEQUENCE = "sequence"
    NEEDS_OPTIONS = "needs the options"
    NON_NUMERIC = "non-numeric"
    DUPLICATE = "duplicate"


class Status(StrEnum):
    QUEUED = "in the queue"  # no program yet, or one written below the pass mark
    UNSOLVABLE = "unsolvable"
    FAILS_CHECKS = "fails the checks"  # only an imported program can
    AWAITING_VOTES = "awaiting votes"
    STANDS = "stands"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Annotation:
    problem: Problem
    program: Program | None = None
    reason: Reason | None = None
    annotator: str = ""
    score: float | None = None  # the annotator's, on known problems, when this was written
    votes: Mapping[str, bool] = field(default_factory=dict)  # by validator

    @property
    def key(self) -> tuple[object, ...]:
        return self.problem.key, self.program, self.reason

    @property
    def draft(self) -> Draft:
        return Draft(self.problem, self.program)

    @cached_property
    def status(self) -> Status:
        if self.reason:
            return Status.UNSOLVABLE
        if self.program is None or (self.score is not None and self.score < PASS_MARK):
            return Status.QUEUED
        if not self.draft.accepted:
            return Status.FAILS_CHECKS
        accepting, panel = sum(self.votes.values()), max(3, len(self.votes))
        if 3 * accepting >= 2 * panel:
            return Status.STANDS
        undecided = accepting + panel - len(self.votes) >= 2 * panel / 3
        return Status.AWAITING_VOTES if undecided else Status.REJECTED

    def record(self) -> dict[str, Any]:
        problem, program, reading = self.problem, self.program, self.problem.reading
        record = {
            "Problem": reading.text,
            "Rationale": problem.rationale,
            "options": write_options(problem.options),
            "correct": problem.correct or "",
            "annotated_formula": _nested(program, problem),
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
        }
        return record | {name: value for name, value in added.items() if value is not None}


class Work:
    def __init__(self) -> None:
        self._annotations: dict[tuple[object, ...], Annotation] = {}
        self.marks: dict[str, bool] = {}  # by practice problem; the first attempt counts

    @property
    def annotations(self) -> list[Annotation]:
        return list(self._annotations.values())

    @property
    def score(self) -> Accuracy:
        return Accuracy.of(self.marks.values())

    @property
    def in_good_standing(self) -> bool:
        return not self.marks or self.score.value >= PASS_MARK

    def practise(self, draft: Draft) -> bool:
        return self.marks.setdefault(draft.problem.id, draft.accepted)

    def submit(self, draft: Draft, annotator: str, category: Category) -> None:
        if failed := [check.text for check in draft.checks if not check.passed]:
            raise InputError(f"The program is not accepted. This check fails: {failed[0]}.")
        score = self.score.value if self.marks else None
        problem = replace(draft.problem, category=category)
        self._write(Annotation(problem, draft.program, None, annotator.strip(), score))

    def set_aside(self, problem: Problem, reason: Reason, annotator: str) -> None:
        self._write(Annotation(problem, None, reason, annotator.strip()))

    def vote(self, annotation: Annotation, validator: str, accept: bool) -> None:
        if not validator.strip():
            raise InputError("A vote needs the validator's name.")
        current = self._annotations[annotation.key]
        votes = {**current.votes, validator.strip(): accept}
        self._annotations[current.key] = replace(current, votes=votes)

    def remove(self, annotation: Annotation) -> None:
        self._annotations.pop(annotation.key, None)

    def _write(self, annotation: Annotation) -> None:
        """Take the problem out of the queue. The same program again keeps its votes."""
        self._annotations.pop((annotation.problem.key, None, None), None)
        earlier = self._annotations.get(annotation.key, annotation)
        self._annotations[annotation.key] = replace(annotation, votes=earlier.votes)

    def export(self, only: Iterable[Status] = tuple(Status)) -> str:
        wanted = set(only)
        records = [a.record() for a in self.annotations if a.status in wanted]
        return json.dumps(records, ensure_ascii=False, indent=1)

    def merge(self, content: bytes, name: str) -> list[str]:
        """Add a file's work and votes. Returns a line for each entry skipped or vote changed."""
        notes = []
        for number, record in enumerate(read_records(content, name), start=1):
            try:
                new = _annotation(record, f"{number}")
            except InputError as error:
                notes.append(f"{name}, entry {number}, was skipped. {error}")
                continue
            known = self._annotations.get(new.key, new)
            notes += [
                f"{name}, entry {number}: {validator} voted both ways; this file's vote is kept."
                for validator, vote in new.votes.items()
                if known.votes.get(validator, vote) != vote
            ]
            if new.program or new.reason:
                self._annotations.pop((new.problem.key, None, None), None)
            self._annotations[new.key] = replace(known, votes={**known.votes, **new.votes})
        return notes


def _nested(program: Program | None, problem: Problem) -> str:
    try:
        return program.nested(problem.reading.numbers) if program else ""
    except InputError:
        return ""  # too long to nest; `linear_formula` holds it


def _annotation(record: Any, id: str) -> Annotation:
    problem = problem_from(record, id)
    if isinstance(typed := record.get("as_typed"), str):
        problem = replace(problem, text=typed)
    votes, score = record.get("votes") or {}, record.get("annotator_score")
    if not isinstance(votes, dict) or not all(isinstance(v, bool) for v in votes.values()):
        raise InputError("Its 'votes' must give true or false for each validator's name.")
    if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        raise InputError("Its 'annotator_score' must be a number from 0 to 1.")
    if (reason := record.get("unsolvable")) and reason not in list(Reason):
        raise InputError(f"Its 'unsolvable' must be one of: {', '.join(Reason)}.")
    program = parse(problem.formula) if problem.formula else None
    annotator = str(record.get("annotator") or "")
    annotation = Annotation(
        problem, program, Reason(reason) if reason else None, annotator, score, votes
    )
    hash(annotation.key)  # reads the text and options now, so that a bad one is refused here
    return annotation
