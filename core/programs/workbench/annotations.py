"""A person's annotation work: programs, problems set aside, practice marks and validation votes.

As in the paper (Amini et al., 2019), work done below a score on known problems goes back into the
queue, and a program stands when two of three validators accept it. The work travels as MathQA's
JSON, with a few fields added.
"""

import json
import math
import unicodedata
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
from ...serving import typed_text
from ...storage import workspace
from ..datasets.files import open_table, sheet_of
from ..datasets.layouts import Layout
from ..datasets.problems import MathQAProblem
from ..language import Program
from ..notation.characters import check_length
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
    REDONE = "done again"  # it was in the queue, and other work has since taken its place
    UNSOLVABLE = "unsolvable"
    FAILS_CHECKS = "fails the checks"  # only an imported program can
    AWAITING_VOTES = "awaiting votes"
    STANDS = "stands"
    REJECTED = "rejected"


_SETTLING = (  # work with one of these statuses takes its problem out of the queue
    AnnotationStatus.UNSOLVABLE,
    AnnotationStatus.AWAITING_VOTES,
    AnnotationStatus.STANDS,
)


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
        return list({_person(name): vote for name, vote in self.votes.items()}.values())

    def with_votes(self, votes: Mapping[str, bool]) -> "Annotation":
        """With `votes` added, in place of any earlier votes by the same validators."""
        people = {_person(name) for name in votes}
        others = {name: vote for name, vote in self.votes.items() if _person(name) not in people}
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
        stored = self._annotations.values()
        waiting = {a.problem_key for a in stored if a.needs_work}
        settled = {
            a.problem_key for a in stored if a.problem_key in waiting and a.status in _SETTLING
        }
        marked = []
        for annotation in stored:
            is_redone = annotation.needs_work and annotation.problem_key in settled
            if is_redone != annotation.is_redone:
                annotation = replace(annotation, is_redone=is_redone)
            marked.append(annotation)
        return marked

    @property
    def queue(self) -> list[MathQAProblem]:
        """The problems that still need a program, each of them once."""
        queued = (a for a in self.annotations if a.status is AnnotationStatus.QUEUED)
        return list({a.problem_key: a.problem for a in queued}.values())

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
        self._write(Annotation(problem, draft.program, None, _checked_name(annotator), score))

    def set_aside(self, problem: MathQAProblem, reason: UnsolvableReason, annotator: str) -> None:
        """Record that a problem cannot be solved by a program."""
        self._write(Annotation(problem, None, reason, _checked_name(annotator)))

    def vote(self, annotation: Annotation, validator: str, accept: bool) -> None:
        """Record a validator's vote, in place of any earlier vote of theirs."""
        if not validator.strip():
            raise InputError("A vote needs the validator's name.")
        current = self._annotations.get(annotation.key)
        if current is None:
            raise InputError("This program is no longer in the work.")
        self._annotations[current.key] = current.with_votes({_checked_name(validator): accept})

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
        """Take the problem out of the queue.

        The same work again keeps its votes and its author. Only work that does not count yet, as it
        is below the pass mark or fails the checks, passes to somebody who does it properly.
        """
        self._annotations.pop((annotation.problem_key, None, None), None)
        earlier = self._annotations.get(annotation.key, annotation)
        is_faulty = earlier.needs_work or earlier.status is AnnotationStatus.FAILS_CHECKS
        is_own = _person(earlier.annotator) in ("", _person(annotation.annotator))
        if not annotation.needs_work and (is_faulty or is_own):
            earlier = replace(annotation, votes=earlier.votes)
        self._annotations[annotation.key] = earlier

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
        done = {a.problem_key for a in self._annotations.values() if a.program or a.reason}
        for row, item in zip(table.rows, sheet.items, strict=True):
            if item.trouble:
                continue
            try:
                new = _annotation(item.problem, row)
                has_work = new.program or new.reason
                changed = self._add(new) if has_work or new.problem_key not in done else []
                if has_work:
                    done.add(new.problem_key)
            except InputError as error:
                skipped.append(Skipped(row.line, str(error).rstrip(".")))
                continue
            notes += [
                f"{unit} {row.line}: {who} voted both ways; this vote is kept." for who in changed
            ]
        return Report(name, tuple(sorted(skipped)), tuple(notes), unit)

    def _add(self, new: Annotation) -> list[str]:
        """Add an imported annotation. Returns the validators whose vote it changes."""
        if new.key not in self._annotations and len(self._annotations) >= self._limit:
            raise InputError(f"the work holds {self._limit:,} problems, which is the limit")
        known = self._annotations.get(new.key, new)
        if new.program or new.reason:
            self._annotations.pop((new.problem.key, None, None), None)
        if known.needs_work and not new.needs_work:  # somebody has done it again, properly
            known = replace(new, votes=known.votes)
        self._annotations[new.key] = known.with_votes(new.votes)
        earlier = {_person(name): vote for name, vote in known.votes.items()}
        return [
            name for name, vote in new.votes.items() if earlier.get(_person(name), vote) != vote
        ]


def _person(name: str) -> str:
    """The same for one name however it is typed: `Ann Lee`, `ann  lee`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _checked_name(name: str) -> str:
    check_length(name.strip(), typed_text.NAME, "name")
    return name.strip()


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
