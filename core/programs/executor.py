"""Running programs: exactly where the operations allow, and within bounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import MAX_DIGITS, Undefined, Value, bounded, show
from .language import Program, ProgramError, ProgramStep, fixed_value
from .operations import COMMUTATIVE, OPERATIONS, SYNONYMS


@dataclass(frozen=True)
class StepResult:
    step: ProgramStep
    inputs: tuple[Value, ...]
    value: Value

    @property
    def in_words(self) -> str:
        return OPERATIONS[self.step.operation].explain(*map(show, self.inputs))


@dataclass(frozen=True)
class Trace:
    """The steps that ran. When one failed, `error` names it and the later ones are missing."""

    program: Program
    results: tuple[StepResult, ...]
    error: ProgramError | None = None

    @property
    def value(self) -> Value | None:
        return None if self.error else self.results[-1].value


class Calculator:
    """Runs many programs on one problem's numbers, computing each distinct expression once.

    Expressions are numbered. Two steps get one number when they compute the same thing from the
    same places in the text, whatever the order of steps or of a sum's terms.
    """

    def __init__(self, numbers: Sequence[Value]) -> None:
        self.values: list[Value] = list(numbers)  # by expression
        self._count = len(numbers)
        self._leaves = {f"n{k}": k for k in range(len(numbers))}
        self._calls: dict[tuple[str, tuple[int, ...]], int] = {}

    def expressions(self, program: Program) -> list[int]:
        """The expression that each step computes. Raises `ProgramError` at a step that fails."""
        done: list[int] = []
        for step in program.steps:
            try:
                done.append(self._apply(step.operation, self._inputs(step, done)))
            except ZeroDivisionError:
                raise ProgramError(len(done), str(step), "it divides by zero") from None
            except OverflowError:
                reason = f"the result is larger than 1e{MAX_DIGITS}"
                raise ProgramError(len(done), str(step), reason) from None
            except Undefined as error:
                raise ProgramError(len(done), str(step), str(error)) from None
        return done

    def trace(self, program: Program) -> Trace:
        try:
            done, error = self.expressions(program), None
        except ProgramError as failure:
            done, error = self.expressions(Program(program.steps[: failure.step])), failure
        results = (
            StepResult(
                step, tuple(self.values[i] for i in self._inputs(step, done)), self.values[e]
            )
            for step, e in zip(program.steps, done, strict=False)
        )
        return Trace(program, tuple(results), error)

    def _inputs(self, step: ProgramStep, done: list[int]) -> list[int]:
        return [done[int(a[1:])] if a[0] == "#" else self._leaf(a) for a in step.arguments]

    def _leaf(self, argument: str) -> int:
        if argument not in self._leaves:
            if (value := fixed_value(argument)) is None:
                given = "is 1 number" if self._count == 1 else f"are {self._count} numbers"
                raise Undefined(f"there is no {argument}: there {given}, counted from n0")
            self._leaves[argument] = self._keep(value)
        return self._leaves[argument]

    def _apply(self, operation: str, inputs: list[int]) -> int:
        if operation in COMMUTATIVE:
            inputs.sort()
        key = SYNONYMS.get(operation, operation), tuple(inputs)
        if key not in self._calls:
            value = OPERATIONS[operation].compute(*[self.values[i] for i in inputs])
            self._calls[key] = self._keep(value)
        return self._calls[key]

    def _keep(self, value: Value) -> int:
        self.values.append(bounded(value))
        return len(self.values) - 1


def trace(program: Program, numbers: Sequence[Value]) -> Trace:
    """Run a program as far as it goes."""
    return Calculator(numbers).trace(program)


def execute(program: Program, numbers: Sequence[Value | int]) -> Value:
    """A program's value. Raises `ProgramError`, which names the step, when it has none."""
    calculator = Calculator([Fraction(n) if isinstance(n, int) else n for n in numbers])
    return calculator.values[calculator.expressions(program)[-1]]
