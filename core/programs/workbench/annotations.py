"""A person's annotation work: programs, problems set aside, practice marks and validation votes.

As in the paper (Amini et al., 2019), work done below a score on known problems goes back into the
queue, and a program stands when two of three validators accept it. The work travels as MathQA's
JSON, with a few fields added.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from ...data.files import Report, Skipped, Source, check_limit
from ...data.rows import TableRow
from ...errors import InputError
from ...scores import Accuracy
from ...storage import workspace
from ..datasets.files import open_table, sheet_of
from ..datasets.layouts import Layout
from ..datasets.problems import MathQAProblem
from ..language import Program
from ..operations import Category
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

    @cached_property
    def key(self) -> tuple[object, ...]:
        """The same for the same work on the same problem, whoever did it."""
        return self.problem.key, self.program, self.reason

    @property
    def draft(self) -> Draft:
        """The program as a draft, which can be run and checked."""
        return Draft(self.problem, self.program)

    @cached_property
    def status(self) -> AnnotationStatus:
        """What follows from the program, its annotator's score and the votes."""
        if self.reason:
            return AnnotationStatus.UNSOLVABLE
        if self.program is None or (self.score is not None and self.score < PASS_MARK):
            return AnnotationStatus.QUEUED
        if not self.draft.accepted:
            return AnnotationStatus.FAILS_CHECKS
        panel = max(PANEL, len(self.votes))
        needed = math.ceil(2 * panel / 3)
        accepting, still_to_vote = sum(self.votes.values()), panel - len(self.votes)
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


class AnnotationWork:
    """All of one person's annotations, and their marks in practice."""

    def __init__(
        self, annotations: Iterable[Annotation] = (), marks: Mapping[str, bool] | None = None
    ) -> None:
        self._limit = workspace.current().limits.annotations  # on imports
        self._annotations = {annotation.key: annotation for annotation in annotations}
        self.marks = dict(marks or {})  # by practice problem; the first attempt counts

    @property
    def annotations(self) -> list[Annotation]:
        """In the order in which they were added."""
        return list(self._annotations.values())

    @property
    def queue(self) -> list[MathQAProblem]:
        """The problems that still need a program."""
        return [a.problem for a in self.annotations if a.status is AnnotationStatus.QUEUED]

    @property
    def tally(self) -> list[str]:
        """Such as `stands: 3`, for each status that occurs."""
        counts = Counter(annotation.status for annotation in self.annotations)
        return [f"{status}: {counts[status]}" for status in AnnotationStatus if status in counts]

    @property
    def score(self) -> Accuracy:
        """The share of practice problems that were right at the first attempt."""
        return Accuracy.of(self.marks.values())

    @property
    def in_good_standing(self) -> bool:
        """Whether new programs go to the validators, and not back into the queue."""
        return not self.marks or self.score.value >= PASS_MARK

    def practise(self, draft: Draft) -> bool:
        """Mark an attempt at a known problem. Returns whether the first attempt was right."""
        return self.marks.setdefault(draft.problem.id, draft.accepted)

    def submit(self, draft: Draft, annotator: str, category: Category) -> None:
        """Add a program. Raises `InputError` unless it passes the checks."""
        failed = [check.text for check in draft.checks if not check.passed]
        if failed:
            raise InputError(f"The program is not accepted. This check fails: {failed[0]}.")
        score = self.score.value if self.marks else None
        problem = replace(draft.problem, category=category)
        self._write(Annotation(problem, draft.program, None, annotator.strip(), score))

    def set_aside(self, problem: MathQAProblem, reason: UnsolvableReason, annotator: str) -> None:
        """Record that a problem cannot be solved by a program."""
        self._write(Annotation(problem, None, reason, annotator.strip()))

    def vote(self, annotation: Annotation, validator: str, accept: bool) -> None:
        """Record a validator's vote, in place of any earlier vote of theirs."""
        if not validator.strip():
            raise InputError("A vote needs the validator's name.")
        current = self._annotations.get(annotation.key)
        if current is None:
            raise InputError("This program is no longer in the work.")
        votes = {**current.votes, validator.strip(): accept}
        self._annotations[current.key] = replace(current, votes=votes)

    def remove(self, annotation: Annotation) -> None:
        """Delete one annotation with its votes."""
        self._annotations.pop(annotation.key, None)

    def clear(self) -> None:
        """Delete all annotations. The practice marks stay."""
        self._annotations.clear()

    def restart_practice(self) -> None:
        """Forget the practice marks."""
        self.marks.clear()

    def _write(self, annotation: Annotation) -> None:
        """Take the problem out of the queue. The same program again keeps its votes."""
        self._annotations.pop((annotation.problem.key, None, None), None)
        earlier = self._annotations.get(annotation.key, annotation)
        self._annotations[annotation.key] = replace(annotation, votes=earlier.votes)

    def export(self, only: Iterable[AnnotationStatus] = tuple(AnnotationStatus)) -> str:
        """The annotations whose status is among `only`, as JSON."""
        wanted = set(only)
        records = [a.record() for a in self.annotations if a.status in wanted]
        return json.dumps(records, ensure_ascii=False, indent=1)

    def merge(self, source: Source) -> Report:
        """Add a file's work and votes. A problem without a program joins the queue."""
        table = open_table(source)
        name, unit = table.report.name, table.report.unit
        check_limit(name, len(table.rows), self._limit, "problems to annotate")
        newer = {row.get("format_version") for row in table.rows} - {"", str(FORMAT_VERSION)}
        if newer:
            raise InputError(
                f"{name} has format {max(newer)[:20]}, and this release reads up to "
                f"{FORMAT_VERSION}; a newer release opens it."
            )
        sheet = sheet_of(table, Layout.of(table))
        skipped, notes = list(sheet.report.skipped), list(sheet.report.notes)
        done = {a.key[0] for a in self.annotations if a.program or a.reason}
        for row, item in zip(table.rows, sheet.items, strict=True):
            if item.trouble:
                continue
            try:
                new = _annotation(item.problem, row)
                is_old = not (new.program or new.reason) and new.key[0] in done
                changed = [] if is_old else self._add(new)
            except InputError as error:
                skipped.append(Skipped(row.line, str(error).rstrip(".")))
                continue
            notes += [
                f"{unit} {row.line}: {who} voted both ways; this vote is kept." for who in changed
            ]
        return Report(name, tuple(sorted(skipped)), tuple(notes), unit)

    def _add(self, new: Annotation) -> list[str]:
        """Returns the validators whose vote it changes."""
        if new.key not in self._annotations and len(self._annotations) >= self._limit:
            raise InputError(f"the work holds {self._limit:,} problems, which is the limit")
        known = self._annotations.get(new.key, new)
        if new.program or new.reason:
            self._annotations.pop((new.problem.key, None, None), None)
        self._annotations[new.key] = replace(known, votes={**known.votes, **new.votes})
        return [who for who, vote in new.votes.items() if known.votes.get(who, vote) != vote]


def _annotation(problem: MathQAProblem, row: TableRow) -> Annotation:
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
