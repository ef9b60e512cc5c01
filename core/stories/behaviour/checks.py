"""One story through the five changes: what a model answered before and after, and the verdict.

A verdict compares the model with itself, so it needs no right answer. Where one is known, a check
also says whether the change broke it.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from ...errors import InputError
from ..algebra.binding import bind
from ..equations import Equation, Placeholder, evaluate, operands
from ..labels import is_right
from ..masking import Story, mask
from ..models.proposals import Model
from ..solver import solve
from . import names, renumbering, sentences
from .changes import Change, NotApplicableError


class CheckOutcome(StrEnum):
    """What a change did to the answer."""

    AS_EXPECTED = "as expected"
    CHANGED = "changed, and should not have"
    SWITCHED = "switched to another equation"
    STAYED = "stayed, and should not have"
    NOT_APPLICABLE = "does not apply"

    @property
    def is_fault(self) -> bool:
        """Whether the model did what it should not have."""
        return self not in (CheckOutcome.AS_EXPECTED, CheckOutcome.NOT_APPLICABLE)


@dataclass(frozen=True)
class Attempt:
    """A model's answer to one wording of a story."""

    text: str
    equation: Equation | None
    answer: Fraction | None
    confidence: float  # NaN if an outside model states none
    truth: Fraction | None = None  # the right answer, where there is one and it is known
    for_syllabus: bool = True  # how the model reads numbers; see `mask`

    @cached_property
    def story(self) -> Story:
        """The text with its numbers read."""
        return mask(self.text, for_syllabus=self.for_syllabus)

    @cached_property
    def is_right(self) -> bool | None:
        """Whether the answer is right, or None if the right one is not known."""
        return None if self.truth is None else is_right(self.answer, self.truth)


@dataclass(frozen=True)
class BehaviourCheck:
    """One change to one story, with the model's answer before and after it."""

    change: Change
    before: Attempt
    after: Attempt | None
    reason: str = ""  # why the change does not apply, where there is no `after`

    @cached_property
    def expected(self) -> Fraction | None:
        """The answer that would agree with the model's first; None without a question."""
        if self.after is None or self.change is Change.NO_QUESTION:
            return None
        if self.change is not Change.NUMBERS or self.before.answer is None:
            return self.before.answer
        if self.before.equation is None:  # a bare answer is tested only if it was right
            return self.after.truth
        return _answer_by(self.before.equation, self.after.story)

    @cached_property
    def outcome(self) -> CheckOutcome:
        """The verdict."""
        if self.after is None:
            return CheckOutcome.NOT_APPLICABLE
        stayed = self.after.answer == self.before.answer
        if self.change is Change.NO_QUESTION:
            return CheckOutcome.STAYED if stayed else CheckOutcome.AS_EXPECTED
        if self.change is not Change.NUMBERS:
            return CheckOutcome.AS_EXPECTED if stayed else CheckOutcome.CHANGED
        if self.before.equation is None and self.after.is_right and self.before.is_right:
            return CheckOutcome.AS_EXPECTED
        # 3 + 8 may become 4 + 7, which stays by chance and is no fault.
        old, new = self.before.story.numbers, self.after.story.numbers
        used = operands(self.before.equation) if self.before.equation else ()
        moved = any(old[o.index] != new[o.index] for o in used if isinstance(o, Placeholder))
        if moved and self.after.answer == self.expected:
            return CheckOutcome.AS_EXPECTED
        return CheckOutcome.STAYED if stayed else CheckOutcome.SWITCHED

    @property
    def broke(self) -> bool:
        """Whether the change made a right answer wrong."""
        return bool(self.before.is_right and self.after and self.after.is_right is False)

    @property
    def mended(self) -> bool:
        """Whether the change made a wrong answer right."""
        return bool(self.before.is_right is False and self.after and self.after.is_right)


def changed(story: Story, change: Change, equation: Equation | None) -> Story:
    """The story after a change, which is the same on every call. New numbers need `equation`."""
    rng = random.Random(f"{change} {story.text}")
    match change:
        case Change.NAMES:
            text = names.rename(story.text, rng)
        case Change.NUMBERS:
            if equation is None:
                raise NotApplicableError("there is no equation to choose new numbers by")
            text = renumbering.renumber(story, equation, rng)
        case Change.ASIDE:
            text = sentences.add_aside(story.text, rng)
        case Change.QUESTION_FIRST:
            text = sentences.question_first(story.text)
        case Change.NO_QUESTION:
            text = sentences.without_question(story.text)
    try:
        result = mask(text, for_syllabus=story.for_syllabus)
    except InputError as error:
        raise NotApplicableError("it would become too long, or lose its numbers") from error
    extra = len(result.numbers) - len(story.numbers)
    kept = change is Change.NUMBERS or set(story.numbers) <= set(result.numbers)
    if not kept or extra != (1 if change is Change.ASIDE else 0):
        raise NotApplicableError("its numbers would be read differently")
    return result


def check_story(
    text: str,
    model: Model,
    filter: str = "auto",
    *,
    answer: Fraction | None = None,
    equation: Equation | None = None,
) -> list[BehaviourCheck]:
    """Put a story through the five changes with one of our models, and return a check for each.

    `answer` and `equation` are the story's true ones, where they are known.
    """

    def attempt(story: Story) -> Attempt:
        solution = solve(story, model, filter)
        chosen = solution.chosen.equation if solution.chosen else None
        return Attempt(
            story.text, chosen, solution.answer, solution.confidence, None, story.for_syllabus
        )

    return run_checks(model.profile.mask(text), attempt, answer, equation)


def run_checks(
    story: Story,
    attempt: Callable[[Story], Attempt],
    answer: Fraction | None,
    equation: Equation | None,
) -> list[BehaviourCheck]:
    """As `check_story`, for anything that can `attempt` a story.

    Without the true `equation`, the model's own guides the choice of new numbers.
    """
    before, gold = replace(attempt(story), truth=answer), _gold(story, equation, answer)
    is_bare_and_wrong = (
        before.equation is None and before.answer is not None and not before.is_right
    )
    checks = []
    for change in Change:
        try:
            if change is Change.NUMBERS and is_bare_and_wrong:
                raise NotApplicableError("a wrong answer without an equation has nothing to follow")
            other = changed(story, change, gold or before.equation)
        except NotApplicableError as why:
            checks.append(BehaviourCheck(change, before, None, str(why)))
            continue
        truth = None if change is Change.NO_QUESTION else answer
        if change is Change.NUMBERS:
            truth = _answer_by(gold, other) if gold else None
        checks.append(BehaviourCheck(change, before, replace(attempt(other), truth=truth)))
    return checks


def _gold(story: Story, equation: Equation | None, answer: Fraction | None) -> Equation | None:
    """The source's equation over placeholders, unless it misses the source's own answer."""
    if equation is None or answer is None:
        return None
    bound = bind(equation, story.numbers)
    return bound if is_right(_answer_by(bound, story), answer) else None


def _answer_by(equation: Equation, story: Story) -> Fraction | None:
    """An equation's value, rounded if the story asks for that, as the solver would give it."""
    value = evaluate(equation, story.numbers)
    return None if value is None else story.finish(equation, value)
