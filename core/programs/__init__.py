"""MathQA: operation programs that are predicted, executed and matched to an option."""

from .executor import Trace, execute, trace
from .language import Program, ProgramError, parse
from .operations import OPERATIONS, Category
from .options import Option, read_options
from .problems import Problem, Split, load_split
from .solution import Candidate, Model, Solution, Verdict
from .solver import Solver, solve

__all__ = [
    "OPERATIONS",
    "Candidate",
    "Category",
    "Model",
    "Option",
    "Problem",
    "Program",
    "ProgramError",
    "Solution",
    "Solver",
    "Split",
    "Trace",
    "Verdict",
    "execute",
    "load_split",
    "parse",
    "read_options",
    "solve",
    "trace",
]
