"""What the server keeps for a model: the model itself, its lexicon, its index and its runs."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from core.bitext import Lexicon, evaluation
from core.bitext.datasets import sets
from core.bitext.models import catalogue
from core.bitext.models.base import RetrievalModel
from core.bitext.search import SearchIndex
from core.serving import memory
from core.storage.runs import Run

T = TypeVar("T")


def model(name: str) -> RetrievalModel:
    """The model `name`, behind a spinner if it is not loaded yet."""
    if catalogue.STORE.is_loaded(name):
        return catalogue.STORE.load(name)
    with st.spinner("Loading the model…"):
        return catalogue.STORE.load(name)


def lexicon(name: str) -> Lexicon:
    """The lexicon of the model `name`."""
    return _cached("lexicon", name, lambda: Lexicon(model(name)), 20, "Reading the training pairs…")


def index(name: str) -> SearchIndex:
    """The search index of the corpus that the model `name` learnt from."""

    def load() -> SearchIndex:
        return SearchIndex(model(name), sets.whole(model(name).corpus))

    return _cached("index", name, load, 70, "Loading the model…")


def run(name: str, dataset: str) -> Run:
    """The run of the model `name` on a benchmark."""

    def load() -> Run:
        return evaluation.recorded(model(name), name, dataset)

    key = dataset, sets.STORE.identity(dataset)
    return _cached(key, name, load, 2, "Scoring the benchmark…")


def _cached(what: Hashable, name: str, load: Callable[[], T], megabytes: int, waiting: str) -> T:
    """`megabytes` is what it takes for a model the size of the shipped ones."""
    key = "bitext", what, catalogue.STORE.identity(name)
    if memory.holds(key):
        return memory.keep(key, load, megabytes)
    with st.spinner(waiting):
        return memory.keep(key, load, megabytes * catalogue.relative_size(name))
