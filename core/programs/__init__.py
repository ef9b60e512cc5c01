"""MathQA: operation programs that are predicted, executed and matched to an option."""

from .executor import execute
from .language import Program, ProgramError, parse
from .solution import ProgramSolution
from .solver import solve

Solution = ProgramSolution  # its public name

__all__ = ["Program", "ProgramError", "Solution", "execute", "parse", "solve"]
