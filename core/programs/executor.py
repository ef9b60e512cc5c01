"""The executor: it runs a program on a problem's numbers, one step after another.

This is the plain version. The solver runs hundreds of similar programs for each problem, so it uses
`models/calculator.py`, which remembers the steps that they share. A test holds the two equal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import TOO_LARGE, Undefined, Value, bounded, show
from .language import Program, ProgramError, ProgramStep, fixed_value
from .operations import OPERATIONS


@dataclass(frozen=True)
class StepResult:
    """A step that ran: the values that went in, and the value that came out."""

    step: ProgramStep
    inputs: tuple[Value, ...]
    value: Value

    @property
    def in_words(self) -> str:
        """Such as "the sum of 45 and 225"."""
        return OPERATIONS[self.step.operation].explain(*map(show, self.inputs))


@dataclass(frozen=True)
class Trace:
    """The steps that ran. When one failed, `error` names it and the later ones are missing."""

    program: Program
    results: tuple[StepResult, ...]
    error: ProgramError | None = None

    @property
    def value(self) -> Value | None:
        """The value of the last step, or None if a step failed."""
        return None if self.error else self.results[-1].value


def trace(program: Program, numbers: Sequence[Value]) -> Trace:
    """Run a program on the text's `numbers` as far as it goes, and return every step's result."""
    # The memory starts with the numbers of the text, which are called n0, n1, ...
    memory = {f"n{k}": number for k, number in enumerate(numbers)}
    results: list[StepResult] = []
    for k, step in enumerate(program.steps):
        try:
            # 1. Look each argument up in the memory. One that is not there must be a constant.
            inputs = tuple(
                memory[argument] if argument in memory else constant(argument, len(numbers))
                for argument in step.arguments
            )
            # 2. Apply the operation, and check that the result is neither too large nor too small.
            value = bounded(OPERATIONS[step.operation].compute(*inputs))
        except ArithmeticError as error:
            # A step without a value, such as a division by zero, stops the program.
            return Trace(program, tuple(results), failure(k, step, error))
        # 3. Store the result as #k, so that later steps can use it.
        memory[f"#{k}"] = value
        results.append(StepResult(step, inputs, value))
    return Trace(program, tuple(results))


def execute(program: Program, numbers: Sequence[Value | int]) -> Value:
    """A program's value on `numbers`. Raises `ProgramError`, naming the step, if it has none."""
    working = trace(program, [Fraction(n) if isinstance(n, int) else n for n in numbers])
    if working.error:
        raise working.error
    return working.results[-1].value


def constant(argument: str, count: int) -> Value:
    """The value of an argument that is neither an earlier result nor one of the `count` numbers."""
    value = fixed_value(argument)
    if value is None:
        given = "is 1 number" if count == 1 else f"are {count} numbers"
        raise Undefined(f"there is no {argument}: there {given}, counted from n0")
    return bounded(value)


def failure(position: int, step: ProgramStep, error: ArithmeticError) -> ProgramError:
    """Say in plain words why the step at `position` raised `error`."""
    if isinstance(error, ZeroDivisionError):
        reason = "it divides by zero"
    elif isinstance(error, OverflowError):
        reason = TOO_LARGE
    else:
        reason = str(error)
    return ProgramError(position, str(step), reason)
