"""Arithmetic word problems: a model proposes equations, and a filter picks among their values."""

from .masking import Story, mask
from .models.catalogue import load_model
from .solution import Beam, Solution
from .solver import solve

__all__ = ["Beam", "Solution", "Story", "load_model", "mask", "solve"]
