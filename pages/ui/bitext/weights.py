"""The Retrieval page's signal weights, and what they do to a whole benchmark."""

from dataclasses import replace

import streamlit as st

from core.bitext import Side
from core.bitext.datasets import sets
from core.bitext.models.base import RetrievalModel
from core.charts import bitext as charts
from core.scores import Accuracy

from .. import old_address as address
from ..text import literal
from .cases import OF_QUERY, ScoredBenchmark


def in_address(fitted: RetrievalModel) -> RetrievalModel:
    """The model under the weights that the address gives."""
    if (asked := st.query_params.get("weights")) is None:
        return fitted
    try:
        weights = tuple(float(weight) for weight in asked.split(","))
        if all(0 <= w <= _top(each) for w, each in zip(weights, fitted.weights, strict=True)):
            return replace(fitted, weights=weights)
    except ValueError:
        pass
    address.put(weights=None)
    st.warning("The link's weights do not fit this model, so the fitted ones are used.")
    return fitted


def sliders(fitted: RetrievalModel, model: RetrievalModel) -> None:
    if len(model.signals) == 1:
        st.caption("This model has one signal, so there is nothing to weigh.")
        return
    keys = [f"weight.{signal.key}" for signal in model.signals]
    st.session_state.update(dict(zip(keys, model.weights, strict=True)))

    def remember() -> None:
        address.put(weights=",".join(f"{st.session_state[key]:g}" for key in keys))

    st.caption("Each signal is multiplied by its weight before they are added up.")
    with st.container(gap=None):
        for signal, key, top in zip(model.signals, keys, map(_top, fitted.weights), strict=True):
            st.slider(
                signal.title, 0.0, top, step=0.01, key=key, on_change=remember, help=signal.meaning
            )
    st.button(
        "Fitted weights",
        on_click=address.put,
        kwargs={"weights": None},
        disabled=model.weights == fitted.weights,
        icon=":material/undo:",
    )


def overview(chosen: ScoredBenchmark, query: int) -> None:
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
    key = f"margins.{chosen.name}.{query}"

    def open_query() -> None:
        for point in st.session_state[key].selection.get(charts.CLICK) or []:
            address.put(query=point["id"], **dict.fromkeys(OF_QUERY))
            st.toast(f"Query {point['id']} is open at the top.", icon=":material/arrow_upward:")

    chart = charts.margins(chosen.items, chosen.task.corpus.texts(Side.QUERY), query)
    st.vega_lite_chart(chart, key=key, on_select=open_query, width="stretch")


def _top(fitted: float) -> float:
    return 2.0 if fitted <= 1.5 else 3.0 * round(fitted)
