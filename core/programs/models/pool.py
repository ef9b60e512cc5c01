"""Executing the models' proposals, and merging those that compute the same expression."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..arithmetic import Value
from ..executor import Calculator
from ..language import Program, ProgramError
from ..options import Match, Option, nearest
from ..solution import Model, Proposal, Proposals
from ..text import Reading


@dataclass
class Entry:
    program: Program
    value: Value | None
    error: str | None
    match: Match | None
    passing: Sequence[Value] = ()  # the values of the steps before the last
    proposals: dict[Model, list[Proposal]] = field(default_factory=dict)  # best first
    ranks: dict[Model, int] = field(default_factory=dict)  # among that model's entries, from 0


def pool(proposals: Proposals, reading: Reading, options: Sequence[Option]) -> list[Entry]:
    """An entry for each distinct expression, in the order in which they were first proposed."""
    calculator = Calculator(reading.numbers)
    entries: dict[int | Program, Entry] = {}
    for model, listed in proposals.items():
        rank = 0
        for proposal in listed:
            program = proposal.program
            try:
                *earlier, expression = calculator.expressions(program)
            except ProgramError as error:
                entry = entries.setdefault(program, Entry(program, None, str(error), None))
            else:
                if expression not in entries:
                    value = calculator.values[expression]
                    passing = [calculator.values[e] for e in earlier]
                    match = nearest(value, options)
                    entries[expression] = Entry(program, value, None, match, passing)
                entry = entries[expression]
                if len(program.steps) < len(entry.program.steps):
                    entry.program = program
            entry.proposals.setdefault(model, []).append(proposal)
            if model not in entry.ranks:
                entry.ranks[model] = rank
                rank += 1
    return list(entries.values())
