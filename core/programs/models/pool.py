"""Executing the models' proposals, and merging those that compute the same expression."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..arithmetic import Value
from ..executor import Calculator
from ..language import Program, ProgramError
from ..options import Option, OptionMatch, nearest
from ..solution import ProgramModel, Proposals, ProposedProgram
from ..text import Reading


@dataclass
class PooledProgram:
    program: Program
    value: Value | None
    error: str | None
    match: OptionMatch | None
    passing: Sequence[Value] = ()  # the values of the steps before the last
    proposals: dict[ProgramModel, list[ProposedProgram]] = field(default_factory=dict)  # best first
    ranks: dict[ProgramModel, int] = field(
        default_factory=dict
    )  # among that model's entries, from 0


def pool(proposals: Proposals, reading: Reading, options: Sequence[Option]) -> list[PooledProgram]:
    """An entry for each distinct expression, in the order in which they were first proposed."""
    calculator = Calculator(reading.numbers)
    entries: dict[int | Program, PooledProgram] = {}
    for model, listed in proposals.items():
        rank = 0
        for proposal in listed:
            program = proposal.program
            try:
                *earlier, expression = calculator.expressions(program)
            except ProgramError as error:
                entry = entries.setdefault(program, PooledProgram(program, None, str(error), None))
            else:
                if expression not in entries:
                    value = calculator.values[expression]
                    passing = [calculator.values[e] for e in earlier]
                    match = nearest(value, options)
                    entries[expression] = PooledProgram(program, value, None, match, passing)
                entry = entries[expression]
                if len(program.steps) < len(entry.program.steps):
                    entry.program = program
            entry.proposals.setdefault(model, []).append(proposal)
            if model not in entry.ranks:
                entry.ranks[model] = rank
                rank += 1
    return list(entries.values())
