"""What the server keeps for a model: the model itself, its lexicon, its index and its runs."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from core import bitext
from core.bitext import Lexicon, evaluation
from core.bitext.datasets import own_sets, sets
from core.bitext.datasets.benchmarks import TITLES
from core.bitext.models import catalogue
from core.bitext.models.base import Model
from core.bitext.search import Index
from core.errors import ModelUnavailableError
from core.serving import memory
from core.storage import store, workspace
from core.storage.runs import Run

T = TypeVar("T")


def model(name: str) -> Model:
    if name == "minilm" and not workspace.current().limits.heavy_models:
        raise ModelUnavailableError(
            "minilm is off on a shared app, since it would take as much memory as all the rest. "
            "Its recorded runs are on the Errors and Compare pages."
        )
    megabytes = 600 if name == "minilm" else 45
    return _kept("model", name, lambda: bitext.load(name), megabytes, "Loading the model…")


def lexicon(name: str) -> Lexicon:
    return _kept("lexicon", name, lambda: Lexicon(model(name)), 20, "Reading the training pairs…")


def index(name: str) -> Index:
    def load() -> Index:
        return Index(model(name), sets.whole(model(name).corpus))

    return _kept("index", name, load, 70, "Loading the model…")


def run(name: str, dataset: str) -> Run:
    def load() -> Run:
        return evaluation.recorded(model(name), name, dataset)

    key = dataset, store.identity(own_sets.artefact_name(dataset)) * (dataset not in TITLES)
    return _kept(key, name, load, 2, "Scoring the benchmark…")


def _kept(what: Hashable, name: str, load: Callable[[], T], megabytes: int, waiting: str) -> T:
    """`megabytes` is what it takes for a model the size of the shipped ones."""
    key = "bitext", what, store.identity(catalogue.artefact_name(name))
    if memory.holds(key):
        return memory.keep(key, load, megabytes)
    with st.spinner(waiting):
        return memory.keep(key, load, megabytes * catalogue.relative_size(name))
