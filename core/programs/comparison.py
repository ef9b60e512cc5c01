"""Where a program parts from the gold one."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arithmetic import Value
from .executor import Calculator, Trace
from .language import Program
from .options import relative_error


@dataclass(frozen=True)
class Comparison:
    """Each side's first step that the other never computes, or None when there is none.

    The order of steps, and of the terms of a sum or product, makes no difference.
    """

    step: int | None
    gold_step: int | None
    same_value: bool

    @property
    def summary(self) -> str:
        ours, gold = self.step, self.gold_step
        if ours is not None and gold is not None:
            parting = (
                f"The first step that differs is #{ours}; the gold program has #{gold} instead."
            )
        elif ours is not None:
            parting = (
                f"It does all that the gold program does, then differs by going on to #{ours}."
            )
        elif gold is not None:
            parting = f"It stops early: the first gold step that it lacks is #{gold}."
        else:
            return "It is the same calculation as the gold program."
        return parting + (" Both end at the same value." if self.same_value else "")


def compare(program: Program, gold: Program, numbers: Sequence[Value]) -> Comparison:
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
    return Comparison(first_apart(a, b), first_apart(b, a), same)
