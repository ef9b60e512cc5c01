"""The executor for many programs at once. It gives the same values as `executor.py`."""

from collections.abc import Sequence

from ..arithmetic import Value, bounded
from ..executor import constant, failure
from ..language import Program
from ..operations import COMMUTATIVE, OPERATIONS, SYNONYMS


class Calculator:
    """Runs many programs on one problem's numbers, and computes each distinct expression once.

    Each expression gets an id. Two steps get the same id when they compute the same thing from the
    same places in the text, whatever the order of the steps or of a sum's terms.
    """

    def __init__(self, numbers: Sequence[Value]) -> None:
        self.values: list[Value] = list(numbers)  # by expression id
        self._count = len(numbers)
        self._leaves = {f"n{k}": k for k in range(len(numbers))}  # numbers and constants
        self._calls: dict[tuple[str, tuple[int, ...]], int] = {}  # by operation and input ids

    def expressions(self, program: Program) -> list[int]:
        """The id of each step's expression. Raises `ProgramError` at a step that fails."""
        ids: list[int] = []
        for step in program.steps:
            try:
                inputs = [
                    ids[int(argument[1:])] if argument[0] == "#" else self._leaf(argument)
                    for argument in step.arguments
                ]
                ids.append(self._apply(step.operation, inputs))
            except ArithmeticError as error:
                raise failure(len(ids), step, error) from None
        return ids

    def _leaf(self, argument: str) -> int:
        if argument not in self._leaves:
            self._leaves[argument] = self._new_id(constant(argument, self._count))
        return self._leaves[argument]

    def _apply(self, operation: str, inputs: list[int]) -> int:
        if operation in COMMUTATIVE:
            inputs.sort()
        key = SYNONYMS.get(operation, operation), tuple(inputs)
        if key not in self._calls:
            value = OPERATIONS[operation].compute(*[self.values[i] for i in inputs])
            self._calls[key] = self._new_id(bounded(value))
        return self._calls[key]

    def _new_id(self, value: Value) -> int:
        self.values.append(value)
        return len(self.values) - 1
