"""Where a model fails and why, read from its recorded runs, or from an outside model's."""

from .cases import Cases
from .catalogue import load_cases
from .outside.exporting import export_run
from .outside.own_models import OutsideModel, Prompt, Reply, evaluate_model
from .predictions import ImportedRun, import_run
from .working import Working

__all__ = [
    "Cases",
    "ImportedRun",
    "OutsideModel",
    "Prompt",
    "Reply",
    "Working",
    "evaluate_model",
    "export_run",
    "import_run",
    "load_cases",
]
