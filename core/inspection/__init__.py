"""Where a model fails and why, read from its recorded runs. Nothing here calls a model."""

from .cases import Cases
from .catalogue import load_cases
from .working import Working

__all__ = ["Cases", "Working", "load_cases"]
