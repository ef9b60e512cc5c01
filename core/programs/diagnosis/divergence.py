"""Where a program parts from the gold one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arithmetic import Value
from ..executor import Calculator, Trace
from ..language import Program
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
    calculator = Calculator(numbers)
    ours, theirs = calculator.trace(program), calculator.trace(gold)

    def computed(trace: Trace) -> dict[int, object]:
        """By step; a step that failed or never ran is known by its text."""
        steps, ran = trace.program.steps, len(trace.results)
        known = [*calculator.expressions(Program(steps[:ran])), *steps[ran:]]
        return {k: known[k] for k in sorted(trace.program.live)}

    def first_apart(one: dict[int, object], other: dict[int, object]) -> int | None:
        return next((k for k in one if one[k] not in other.values()), None)

    a, b, x, y = computed(ours), computed(theirs), ours.value, theirs.value
    same = x is not None and y is not None and relative_error(float(x), float(y)) < 1e-9
    step, gold_step = first_apart(a, b), first_apart(b, a)
    if step is None and gold_step is None:
        return Divergence(None, None, "It is the same calculation as the gold program.")
    own, other = _told(ours, step), _told(theirs, gold_step)
    if own and other:
        summary = f"The first step that differs is {own}, where the gold program has {other}."
    elif own:
        summary = f"It does all that the gold program does, then goes on to {own}."
    else:
        summary = f"It stops early: it lacks the gold program's {other}."
    return Divergence(step, gold_step, summary + (" Both end at the same value." if same else ""))


def _told(trace: Trace, k: int | None) -> str:
    if k is None:
        return ""
    return f"#{k} ({trace.results[k].in_words if k < len(trace.results) else 'which fails'})"
