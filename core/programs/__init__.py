"""MathQA: operation programs that are predicted, executed and matched to an option."""

from .executor import execute
from .language import Program, ProgramError, parse
from .solution import Solution
from .solver import solve

__all__ = ["Program", "ProgramError", "Solution", "execute", "parse", "solve"]
