"""Executing the models' proposals, and merging those that compute the same expression."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..arithmetic import Value
from ..language import Program, ProgramError
from ..options import Option, OptionMatch, nearest
from ..solution import ProgramModel, Proposals, ProposedProgram
from ..text import Reading
from .calculator import Calculator


@dataclass
class PooledProgram:
    """All the proposals that compute one expression. `program` is the shortest of them."""

    program: Program
    value: Value | None = None
    match: OptionMatch | None = None
    earlier_values: Sequence[Value] = ()  # of the steps before the last
    error: str | None = None  # why it has no value
    proposals: dict[ProgramModel, list[ProposedProgram]] = field(default_factory=dict)  # best first
    ranks: dict[ProgramModel, int] = field(default_factory=dict)  # in each model's list, from 0


def pool(proposals: Proposals, reading: Reading, options: Sequence[Option]) -> list[PooledProgram]:
    """Execute the proposals. Returns each distinct expression once, in the order proposed."""
    calculator = Calculator(reading.numbers)
    pooled: dict[int | Program, PooledProgram] = {}  # by expression; a failed one by its program
    for model, listed in proposals.items():
        rank = 0
        for proposal in listed:
            program = proposal.program
            try:
                *earlier, expression = calculator.expressions(program)
            except ProgramError as error:
                entry = pooled.setdefault(program, PooledProgram(program, error=str(error)))
            else:
                if expression not in pooled:
                    value = calculator.values[expression]
                    earlier_values = [calculator.values[each] for each in earlier]
                    match = nearest(value, options)
                    pooled[expression] = PooledProgram(program, value, match, earlier_values)
                entry = pooled[expression]
                if len(program.steps) < len(entry.program.steps):
                    entry.program = program
            entry.proposals.setdefault(model, []).append(proposal)
            if model not in entry.ranks:
                entry.ranks[model] = rank
                rank += 1
    return list(pooled.values())
