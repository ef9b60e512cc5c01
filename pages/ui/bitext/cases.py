"""Choosing what the Retrieval page works on: a benchmark's query, or a typed one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from core.bitext import Corpus, evaluation
from core.bitext.alignment import Links
from core.bitext.corpus.exports import alignment_tsv
from core.bitext.datasets import limits, sets
from core.bitext.datasets.benchmarks import Benchmark
from core.bitext.datasets.elotl import is_axolotl
from core.bitext.models.base import RetrievalModel
from core.data.exports import for_download
from core.serving import typed_text
from core.storage.runs import Run

from .. import controls, datasets, guessing
from ..text import literal, shorten
from . import loaders
from .views import RetrievalView

LENGTHS = {"Any": (0, 10**9), "1": (1, 1), "2–4": (2, 4), "5–15": (5, 15), "16+": (16, 10**9)}
EXAMPLE = "Noyollo cenca paqui."
EXAMPLE_CANDIDATES = """Mi casa es muy grande.
Mi corazón se alegra mucho.
Tu corazón está triste.
El agua está muy fría."""


@dataclass(frozen=True)
class RetrievalCase:
    """A query and its candidates. `right` and `dropped` are places among those."""

    query: str
    candidates: Sequence[str]
    right: int | None = None
    dropped: frozenset[int] = frozenset()
    origin: Sequence[str] = ()


@dataclass(frozen=True)
class ScoredBenchmark:
    """A benchmark, with one model's results on it."""

    name: str
    task: Benchmark
    run: Run  # under the fitted weights, with no filter
    items: pd.DataFrame  # under the weights and the filter in force
    dropped: frozenset[int]


def typed(view: RetrievalView, corpus: Corpus) -> RetrievalCase:
    """The boxes for a query and its candidates, which open on an example."""
    example, offered, about = EXAMPLE, EXAMPLE_CANDIDATES, "This example is model-written."
    if not is_axolotl(corpus):
        pairs = corpus.short_pairs(4)
        example, about = pairs[0].query, "This example is from the training pairs, so it is easy."
        offered = "\n".join(sorted(" ".join(pair.translation.split()) for pair in pairs))
    first, second = map(literal, corpus.languages)
    box = partial(controls.text, view, height="content")
    left, right = st.columns(2)
    with left:
        query = box("sentence", f"{first} sentence", example, limit=typed_text.SENTENCE)
        if query == example:
            st.caption(about)
    with right:
        label = f"{second} candidates, one a line"
        lines = box("candidates", label, offered, limit=typed_text.CANDIDATES)
    limits.check_typed(f"{query} {lines}")
    return RetrievalCase(query, [line.strip() for line in lines.split("\n") if line.strip()])


def benchmark_choice(view: RetrievalView, names: Sequence[str]) -> str:
    """The choice among the benchmarks `names`."""
    return controls.select(
        view,
        "benchmark",
        "Benchmark",
        {name: sets.STORE.title(name) for name in names},
        help="Test sentences, which the model did not see in training.\n"
        "- **1 of 10**: the translation is mixed with nine wrong sentences, the *distractors*.\n"
        "- **Hard**: the distractors have a similar length, and come from the same document.\n"
        "- **Whole pool**: every sentence is a candidate.",
        width=230,
    )


def benchmark(
    view: RetrievalView, name: str, model_name: str, model: RetrievalModel
) -> ScoredBenchmark:
    """The benchmark `name`, scored under the weights of `model`, with any caution on it."""
    source = sets.STORE.download(name)
    if source and not datasets.offer_download(source, "It is modern everyday text."):
        st.stop()
    task, run, dropped = sets.task(name), loaders.run(model_name, name), frozenset[int]()
    if name == "leak":
        st.warning(
            "**This test has a data leak, so its score is not a real result.** Its wrong "
            "candidates come from the training pairs, as some did in a real contest. A program "
            "can remember them and drop them, without knowing any Nahuatl.",
            icon=":material/water_drop:",
        )
        label = "Use the leak: drop each candidate that training saw with another sentence"
        if controls.toggle(view, "leak_filter", label):
            dropped = evaluation.known_distractors(task, model.corpus)
    elif task.options.shape[1] > evaluation.MOST_SHOWN:
        st.caption(
            f"There are {task.options.shape[1]:,} candidates. The page uses only the right one "
            "and the ten best, also for the confidence and when you change the weights."
        )
    return ScoredBenchmark(
        name, task, run, evaluation.rejudge(run, model.weights, dropped), dropped
    )


def query_choice(view: RetrievalView, chosen: ScoredBenchmark) -> int:
    """The list of queries and its filters. Returns the number of the chosen query."""
    items, pairs = chosen.items, chosen.task.corpus.pairs
    slot = st.container(width=365)
    length = controls.select(view, "words", "Words in it", list(LENGTHS), width=100)
    wrong_only = controls.toggle(view, "wrong", "Wrong only")
    fits = items["words"].between(*LENGTHS[length])
    if wrong_only:
        fits &= ~items["correct"]
    listed = set(items.index[fits].tolist())
    label = f"Query ({len(listed):,} to choose from; type to search)"
    # A query opened from the plot, or fixed by a slider, stays open whatever the filters say.
    if view.query in range(len(pairs)):
        listed.add(view.query)
    if not listed:
        slot.info("No query fits these filters.")
        st.stop()
    signs = {True: "", False: ""} if guessing.is_on() else {True: "✓ ", False: "✗ "}
    marks = items["correct"].map(signs).tolist()
    labels: dict[int, str] = {
        query: f"{marks[query]}{query} · {shorten(pairs[query].query)}" for query in sorted(listed)
    }
    with slot:
        return controls.select(view, "query", label, labels)


def case(chosen: ScoredBenchmark, query: int) -> RetrievalCase:
    """One query of a benchmark, with its candidates."""
    task, pair = chosen.task, chosen.task.corpus.pairs[query]
    places = evaluation.contenders(chosen.run, task, query)
    return RetrievalCase(
        pair.query,
        [task.sentences[place] for place in places],
        places.index(query),
        frozenset(k for k, place in enumerate(places) if place in chosen.dropped),
        pair.origin,
    )


def downloads(chosen: ScoredBenchmark, model: RetrievalModel) -> None:
    """The alignments of all the benchmark's right pairs, as files."""
    pairs = chosen.task.corpus.pairs

    def as_file(kind: Links) -> bytes:
        return for_download(alignment_tsv(model, pairs, kind))

    st.markdown(f"Download the links of all {len(pairs):,} right pairs of this benchmark:")
    with st.container(horizontal=True):
        for kind in Links:
            lines = partial(as_file, kind)
            file = f"{chosen.name}.{model.kind}.{kind}.tsv"
            st.download_button(
                kind.title(), lines, file, on_click="ignore", icon=":material/download:"
            )
