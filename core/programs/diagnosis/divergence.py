"""Where a program parts from the gold one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arithmetic import Value
from ..executor import Trace, trace
from ..language import Program
from ..models.calculator import Calculator
from ..options import relative_error


@dataclass(frozen=True)
class Divergence:
    """Each side's first step that the other never computes, or None when there is none.

    The order of steps, and of the terms of a sum or product, makes no difference.
    """

    step: int | None
    gold_step: int | None
    summary: str


def compare(program: Program, gold: Program, numbers: Sequence[Value]) -> Divergence:
    """Find the first step of `program`, and of `gold`, that the other does not compute."""
    ours, theirs = trace(program, numbers), trace(gold, numbers)
    calculator = Calculator(numbers)
    our_steps, their_steps = _computed(ours, calculator), _computed(theirs, calculator)
    step, gold_step = _first_apart(our_steps, their_steps), _first_apart(their_steps, our_steps)
    if step is None and gold_step is None:
        return Divergence(None, None, "It is the same calculation as the gold program.")
    own, other = _in_words(ours, step), _in_words(theirs, gold_step)
    if own and other:
        summary = f"The first step that differs is {own}, where the gold program has {other}."
    elif own:
        summary = f"It does all that the gold program does, then goes on to {own}."
    else:
        summary = f"It stops early: it lacks the gold program's {other}."
    both_end = ours.value is not None and theirs.value is not None
    if both_end and relative_error(float(ours.value or 0), float(theirs.value or 0)) < 1e-9:
        summary += " Both end at the same value."
    return Divergence(step, gold_step, summary)


def _computed(working: Trace, calculator: Calculator) -> dict[int, object]:
    """What each step that matters computes. One that failed or never ran is known by its text."""
    steps, ran = working.program.steps, len(working.results)
    known = [*calculator.expressions(Program(steps[:ran])), *steps[ran:]]
    return {k: known[k] for k in sorted(working.program.live)}


def _first_apart(one: dict[int, object], other: dict[int, object]) -> int | None:
    return next((k for k in one if one[k] not in other.values()), None)


def _in_words(working: Trace, k: int | None) -> str:
    if k is None:
        return ""
    return f"#{k} ({working.results[k].in_words if k < len(working.results) else 'which fails'})"
