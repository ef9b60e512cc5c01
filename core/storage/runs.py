"""Recorded runs: one model's ranked candidates for every item of a data set, without its text.

All subjects share the columns named here, and each adds its own: what its slices need to `items`,
and what it takes to apply another decision rule (values, signals) to `candidates`.
"""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..scores import Accuracy
from ..subjects import REGISTRY
from . import store
from .names import model_of

ITEM_COLUMNS = ("id", "prediction", "correct", "confidence")
CANDIDATE_COLUMNS = ("id", "rank", "label", "score", "verdict", "correct")


@dataclass(frozen=True, eq=False)
class Run:
    """What one model made of one set."""

    subject: str  # its name in the registry
    dataset: str
    model: str
    manifest: store.Manifest  # its `data` holds the model's fingerprint too, under "model"
    items: pd.DataFrame  # a row an item; `id` and `prediction` are text
    candidates: pd.DataFrame  # a row a candidate; `rank` counts from 0, `label` is text

    def __post_init__(self) -> None:
        for table, columns in ((self.items, ITEM_COLUMNS), (self.candidates, CANDIDATE_COLUMNS)):
            missing = [column for column in columns if column not in table]
            if missing:
                raise ValueError(f"a run lacks the columns {missing}")

    @property
    def accuracy(self) -> Accuracy:
        """The share of items that the model got right."""
        return Accuracy.of(self.items["correct"])


def run_name(subject: str, dataset: str, model: str) -> str:
    """A run's full name in the store."""
    return f"runs/{subject}/{dataset}/{model}"


def save_run(run: Run, *, ship: bool = False) -> Path:
    """Store a run, and return its folder. The folder's name is the run's label.

    The label is the model's name, with an ending wherever that would replace another run:
    `MODEL.local` beside a shipped or an imported run, and `MODEL.filter-NAME` beside one with
    another filter.
    """
    name = run_name(run.subject, run.dataset, run.model)
    if not ship:
        if (store.SHIPPED / name / store.MANIFEST).is_file() or _has_another_author(name, run):
            name += ".local"
        if _has_another_filter(name, run):
            name += f".filter-{run.manifest.settings['filter']}"
    files = {
        "items.parquet": store.pack_table(run.items),
        "candidates.parquet": store.pack_table(run.candidates),
    }
    return store.save(name, run.manifest, files, ship=ship)


def load_run(subject: str, dataset: str, model: str) -> Run:
    """The stored run with the label `model` on a set."""
    rebuild = ""
    if model == model_of(model):  # a label with an ending needs further options
        rebuild = f"evaluate {subject} --model {model} {REGISTRY[subject].set_option} {dataset}"
    artefact = store.load(run_name(subject, dataset, model), rebuild=rebuild)
    items, candidates = artefact.table("items.parquet"), artefact.table("candidates.parquet")
    return Run(subject, dataset, model, artefact.manifest, items, candidates)


def _has_another_author(name: str, run: Run) -> bool:
    """Whether an outside model's run is stored as `name`, and `run` is of a model that is here."""
    earlier = store.describe_if_readable(name)
    return earlier is not None and earlier.is_imported and not run.manifest.is_imported


def _has_another_filter(name: str, run: Run) -> bool:
    """Whether a run is stored as `name` whose answers were not filtered as those of `run` were."""
    earlier = store.describe_if_readable(name)
    if earlier is None or "filter" not in run.manifest.settings:
        return False
    return bool(earlier.settings.get("filter") != run.manifest.settings["filter"])
