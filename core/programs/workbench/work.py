"""All of a person's annotation work: adding to it, voting, exporting and merging."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...data.files import Report, Skipped, Source, check_limit
from ...errors import InputError
from ...scores import Accuracy
from ...serving import typed_text
from ...storage import workspace
from ..datasets.files import open_table, sheet_of
from ..datasets.layouts import Layout
from ..datasets.problems import MathQAProblem
from ..notation.characters import check_length
from ..operations import Category
from .annotations import (
    FORMAT_VERSION,
    PASS_MARK,
    Annotation,
    AnnotationStatus,
    UnsolvableReason,
    person_of,
    read_annotation,
)
from .drafts import Draft

_SETTLING = (  # work with one of these statuses takes its problem out of the queue
    AnnotationStatus.UNSOLVABLE,
    AnnotationStatus.AWAITING_VOTES,
    AnnotationStatus.STANDS,
)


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

    def submit(self, draft: Draft, annotator: str, category: Category) -> Annotation:
        """Add a program, and return it as it is kept, which may be under an earlier author.

        Raises `InputError` unless it passes the checks.
        """
        failed = [check.text for check in draft.checks if not check.passed]
        if failed:
            raise InputError(f"The program is not accepted. This check fails: {failed[0]}.")
        score = self.score.value if self.marks else None
        problem = replace(draft.problem, category=category)
        annotation = Annotation(problem, draft.program, None, _checked_name(annotator), score)
        self._write(annotation)
        return self._annotations[annotation.key]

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
        is_own = person_of(earlier.annotator) in ("", person_of(annotation.annotator))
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
                new = read_annotation(item.problem, row)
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
        earlier = {person_of(name): vote for name, vote in known.votes.items()}
        return [
            name for name, vote in new.votes.items() if earlier.get(person_of(name), vote) != vote
        ]


def _checked_name(name: str) -> str:
    check_length(name.strip(), typed_text.NAME, "name")
    return name.strip()
