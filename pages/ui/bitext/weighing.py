"""The Retrieval page's signal weights, and what they do to a whole benchmark."""

from collections.abc import Mapping

import streamlit as st

from core.bitext import Side
from core.bitext.datasets import sets
from core.bitext.models.base import RetrievalModel
from core.charts import bitext as charts
from core.inspection.settings import SignalWeight, WeightsSetting
from core.scores import Accuracy

from .. import clicks, controls, weights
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
    title = "Each signal is multiplied by its weight before they are added up."
    return WeightsSetting("weights", title, signals)


def sliders(view: RetrievalView, fitted: RetrievalModel, model: RetrievalModel) -> None:
    """Sliders at the weights of `model`, and a button that goes back to those of `fitted`."""
    if len(model.signals) == 1:
        st.caption("This model has one signal, so there is nothing to weigh.")
        return
    weights.sliders(view, setting(fitted), model.weights)
    is_fitted = model.weights == fitted.weights
    controls.button(
        view, "Fitted weights", {"weights": None}, disabled=is_fitted, icon=":material/undo:"
    )


def overview(view: RetrievalView, chosen: ScoredBenchmark, query: int) -> None:
    """Accuracy under the weights in force, and every query's margin."""
    accuracy = Accuracy.of(chosen.items["correct"])
    low, high = accuracy.interval
    change = accuracy.right - chosen.run.accuracy.right
    st.metric(
        f"Accuracy · {literal(sets.STORE.title(chosen.name))}",
        f"{accuracy.value:.3f}",
        f"{change:+d} right, against the model as fitted" if change else None,
    )
    st.caption(
        f"{accuracy.right:,} of {accuracy.total:,}; 95% interval {low:.3f} to {high:.3f}. A "
        "query's margin is the right candidate's score minus the best wrong one's, so below zero "
        "is a mistake. Click a point to open its query at the top of the page."
    )
    if chosen.items["margin"].isna().all():
        st.info("Each query is left with one candidate, so there is no margin to plot.")
        return

    def open_query(point: Mapping[str, str]) -> Changes:
        st.toast(f"Query {point['id']} is open at the top.", icon=":material/arrow_upward:")
        return {"query": point["id"]}

    chart = charts.margins(chosen.items, chosen.task.corpus.texts(Side.QUERY), query)
    clicks.chart(view, chart, open_query, key="margins")
