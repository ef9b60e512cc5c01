"""The Retrieval page's signal weights, and what they do to a whole benchmark."""

import streamlit as st

from core.bitext import Side
from core.bitext.datasets import sets
from core.bitext.models.base import RetrievalModel
from core.inspection.settings import SignalWeight, WeightsSetting
from core.scores import Accuracy

from .. import clicks, controls, glossary, weights
from ..address import Changes
from ..text import literal
from .cases import ScoredBenchmark
from .views import RetrievalView


def setting(fitted: RetrievalModel) -> WeightsSetting:
    """A model's signals, with their fitted weights as the defaults."""
    signals = tuple(
        SignalWeight(signal.key, signal.title, signal.meaning, weight)
        for signal, weight in zip(fitted.signals, fitted.weights, strict=True)
    )
    title = "A weight says how much its signal counts in the score. Move one, and see what changes."
    return WeightsSetting("weights", title, signals)


def sliders(view: RetrievalView, fitted: RetrievalModel, model: RetrievalModel) -> None:
    """Sliders at the weights of `model`, and a button that goes back to those of `fitted`."""
    if len(model.signals) == 1:
        st.caption("This model has one signal, so there is nothing to weigh.")
        return
    weights.sliders(view, setting(fitted), model.weights)
    is_fitted = model.weights == fitted.weights
    controls.button(
        view,
        "Back to the learnt weights",
        {"weights": None},
        disabled=is_fitted,
        icon=":material/undo:",
    )


def overview(view: RetrievalView, chosen: ScoredBenchmark, query: int) -> None:
    """Accuracy under the weights in force, and every query's margin."""
    accuracy = Accuracy.of(chosen.items["correct"])
    low, high = accuracy.interval
    change = accuracy.right - chosen.run.accuracy.right
    st.metric(
        f"Accuracy · {literal(sets.STORE.title(chosen.name))}",
        f"{accuracy.value:.3f}",
        f"{change:+d} right, against the learnt weights" if change else None,
    )
    glossary.markdown(
        f"{accuracy.right:,} of {accuracy.total:,} are right. The 95% [[confidence interval]] is "
        f"{low:.3f} to {high:.3f}. Each point is a query, and a [[margin]] below zero is a mistake."
    )
    if chosen.items["margin"].isna().all():
        st.info("Each query is left with one candidate, so there is no margin to plot.")
        return

    from core.charts.margins import margins  # it imports Plotly, which the other tabs do not need

    def open_query(number: int) -> Changes:
        st.toast(f"Query {number} is open at the top.", icon=":material/arrow_upward:")
        return {"query": number}

    figure = margins(chosen.items, chosen.task.corpus.texts(Side.QUERY), query)
    clicks.scatter(view, figure, open_query, key="margins")
    st.caption("Click a point to open its query. Drag to zoom in, and double-click to zoom out.")
