"""Choosing what the Retrieval page works on: a benchmark's query, or a typed one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st

from core import bitext
from core.bitext import Links, Model, Side, evaluation, tasks
from core.charts import bitext as charts
from core.scores import Accuracy

from . import datasets, nahuatl

BENCHMARKS = [name for name in tasks.TITLES if not name.endswith("pool")]
LENGTHS = {"Any": (0, 10**9), "1": (1, 1), "2–4": (2, 4), "5–15": (5, 15), "16+": (16, 10**9)}
DEPENDS_ON_QUERY = ("a", "b", "cell")
EXAMPLE = "Noyollo cenca paqui."
EXAMPLE_CANDIDATES = """Mi casa es muy grande.
Mi corazón se alegra mucho.
Tu corazón está triste.
El agua está muy fría."""


@dataclass(frozen=True)
class Case:
    query: str
    candidates: Sequence[str]
    right: int | None = None
    dropped: frozenset[int] = frozenset()
    source: str = ""


@dataclass(frozen=True)
class Benchmark:
    name: str
    task: tasks.Task
    items: pd.DataFrame  # under the weights and the filter in force
    fitted: Accuracy  # under the fitted weights, with no filter
    dropped: frozenset[int]


def typed() -> Case:
    left, right = st.columns(2)
    query = left.text_area("Nahuatl sentence", EXAMPLE, key="sentence", bind="query-params")
    lines = right.text_area(
        "Spanish candidates, one a line",
        EXAMPLE_CANDIDATES,
        key="candidates",
        bind="query-params",
        height="content",
    )
    if query == EXAMPLE:
        left.caption("This example is model-written.")
    return Case(query, [line.strip() for line in lines.split("\n") if line.strip()])


def with_sliders(model: Model) -> Model:
    """The model under the weights that the visitor has set."""
    if len(model.signals) == 1:
        st.caption("This model has one signal, so there is nothing to weigh.")
        return model
    keys = [f"{model.kind}_{signal.key}" for signal in model.signals]
    fitted = dict(zip(keys, model.weights, strict=True))
    weights = []
    with st.container(gap=None):
        for signal, (key, weight) in zip(model.signals, fitted.items(), strict=True):
            top = 2.0 if weight <= 1.5 else 3.0 * round(weight)
            slider = st.slider(
                signal.title,
                0.0,
                top,
                weight,
                0.01,
                key=key,
                bind="query-params",
                help=signal.meaning,
            )
            weights.append(slider)
    unchanged = tuple(weights) == model.weights
    st.button(
        "Fitted weights",
        on_click=st.session_state.update,
        args=[fitted],
        disabled=unchanged,
        icon=":material/undo:",
    )
    return replace(model, weights=tuple(weights))


def benchmark_choice() -> str:
    return st.selectbox(
        "Benchmark",
        BENCHMARKS,
        format_func=tasks.TITLES.__getitem__,
        key="benchmark",
        bind="query-params",
        on_change=nahuatl.go,
        kwargs=dict.fromkeys(("query", *DEPENDS_ON_QUERY)),
        width=270,
    )


def benchmark(name: str, model: Model) -> Benchmark:
    if name == "americasnlp" and not datasets.offer_download(name, "It is modern everyday text."):
        st.stop()
    task, run, dropped = tasks.built_in(name), nahuatl.run(model.kind, name), frozenset[int]()
    if name == "leak":
        st.warning(
            "**An artefact, not a result.** Here the wrong candidates come from the training "
            "pairs, as some did in the contest that `classic` was written for. A program can rule "
            "them out from memory, with no Nahuatl at all. No headline figure uses this.",
            icon=":material/water_drop:",
        )
        label = "Known-distractor filter: drop candidates seen in training with another sentence"
        if st.toggle(label, key="leak_filter", bind="query-params"):
            dropped = evaluation.known_distractors(task, model.corpus)
    items = evaluation.rejudge(run, model.weights, dropped)
    return Benchmark(name, task, items, run.accuracy, dropped)


def query_choice(chosen: Benchmark) -> int:
    items, pairs = chosen.items, chosen.task.corpus.pairs
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slot = st.container()
        changed = dict.fromkeys(("query", *DEPENDS_ON_QUERY))
        length = st.segmented_control(
            "Words",
            list(LENGTHS),
            default="Any",
            required=True,
            key="words",
            bind="query-params",
            on_change=nahuatl.go,
            kwargs=changed,
        )
        wrong = st.toggle(
            "Wrong only", key="wrong", bind="query-params", on_change=nahuatl.go, kwargs=changed
        )
    fits = items["words"].between(*LENGTHS[length]) & ~(items["correct"] & wrong)
    options = items.index[fits].tolist()
    # A query opened from the plot, or mended by a slider, stays open whatever the filters say.
    asked = [i for i in range(len(pairs)) if str(i) == st.query_params.get("query")]
    if not (shown := sorted({*options, *asked})):
        st.info("No query fits these filters.")
        st.stop()
    marks = items["correct"].map({True: "✓", False: "✗"}).tolist()
    with slot:
        return nahuatl.choose(
            f"Query ({len(options):,} to choose from; type to search)",
            shown,
            lambda i: f"{marks[i]} {i} · {nahuatl.shorten(pairs[i].query, 160)}",
            parameter="query",
            default=shown[0],
            resets=DEPENDS_ON_QUERY,
        )


def case(chosen: Benchmark, query: int) -> Case:
    task, pair = chosen.task, chosen.task.corpus.pairs[query]
    places = task.options[query].tolist()
    return Case(
        pair.query,
        [task.sentences[place] for place in places],
        places.index(query),
        frozenset(k for k, place in enumerate(places) if place in chosen.dropped),
        f"From {pair.document}. Dialect: {pair.dialect}.",
    )


def overview(chosen: Benchmark, query: int) -> None:
    """Accuracy under the weights in force, and every query's margin."""
    accuracy = Accuracy.of(chosen.items["correct"])
    low, high = accuracy.interval
    change = accuracy.right - chosen.fitted.right
    st.metric(
        f"Accuracy · {tasks.TITLES[chosen.name]}",
        f"{accuracy.value:.3f}",
        f"{change:+d} right, against the model as fitted" if change else None,
    )
    st.caption(
        f"{accuracy.right:,} of {accuracy.total:,}; 95% interval {low:.3f} to {high:.3f}. "
        "A margin below zero is a mistake. Click a point to open its query at the top of the page."
    )
    if chosen.items["margin"].isna().all():
        st.info("The filter leaves each query with one candidate, so there is no margin to plot.")
        return
    key = f"margins.{chosen.name}.{query}"

    def open_query() -> None:
        for point in st.session_state[key].selection.get(charts.CLICK) or []:
            nahuatl.go(query=point["id"], **dict.fromkeys(DEPENDS_ON_QUERY))
            st.toast(f"Query {point['id']} is open at the top.", icon=":material/arrow_upward:")

    chart = charts.margins(chosen.items, chosen.task.corpus.texts(Side.QUERY), query)
    st.altair_chart(chart, key=key, on_select=open_query, width="stretch")


def downloads(chosen: Benchmark, model: Model) -> None:
    pairs = chosen.task.corpus.pairs
    st.caption(f"The same for this benchmark's {len(pairs):,} right pairs, one a line:")
    with st.container(horizontal=True):
        for kind in Links:
            lines = partial(bitext.pharaoh_lines, model, pairs, kind)
            file = f"{chosen.name}.{model.kind}.{kind}.txt"
            st.download_button(
                kind.title(), lines, file, on_click="ignore", icon=":material/download:"
            )
