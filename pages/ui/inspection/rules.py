"""Trying another decision rule on the recorded candidates."""

from collections.abc import Sequence

import streamlit as st

from core.charts import inspection as drawings
from core.inspection import slices
from core.inspection.rules import BROKEN, FIXED, Judgement
from core.inspection.settings import ChoiceSetting, DecisionRule, WeightsSetting
from core.inspection.views import CaseView

from .. import old_address as address
from ..text import literal
from . import filters, request


def panel(view: CaseView, rule: DecisionRule) -> None:
    if (replay := view.cases.replay) is None:
        st.caption("This run has no candidates, so its decision rule cannot be changed.")
        return
    # Drawn only while open, and opened by a link that changes the rule.
    st.session_state.setdefault(
        "errors.rule", view.judgement is not None or "rule" in st.query_params
    )
    box = st.expander(
        "Try another decision rule",
        key="errors.rule",
        icon=":material/tune:",
        on_change=lambda: address.put(rule="open" if st.session_state["errors.rule"] else None),
    )
    if not box.open:
        return
    with box:
        controls, results = st.columns([2, 3], gap="large")
        with controls:
            for setting in replay.settings:
                if isinstance(setting, ChoiceSetting):
                    _choice(setting, rule[setting.key])
                else:
                    _weights(setting, rule[setting.key])
            st.button(
                "Back to the recorded rule",
                icon=":material/undo:",
                disabled=view.judgement is None,
                on_click=_change,
                kwargs=dict.fromkeys(request.OF_RULE),
            )
        with results:
            if len(view.selected):
                _results(view, view.judgement or replay.judge(rule))
        st.caption(
            f"**What the record cannot tell.** {literal(replay.limits)} The causes and slices "
            "above stay those of the recorded rule. Tuning on a test set flatters the score."
        )


def _change(**parameters: object) -> None:
    address.put(**parameters, rule="open")
    changed = any(name in st.query_params for name in request.OF_RULE)
    if not changed and st.query_params.get("show") in (FIXED, BROKEN):
        filters.narrow(show=None)


def _choice(setting: ChoiceSetting, value: str) -> None:
    key = f"errors.{setting.key}" if setting.is_scale else f"keep.{value}"
    st.session_state[key] = value

    def moved() -> None:
        chosen = st.session_state[key]
        _change(**{setting.key: None if chosen == setting.default else chosen})

    choices, label = list(setting.choices), setting.choices.__getitem__
    if not setting.is_scale:
        st.selectbox(setting.title, choices, format_func=label, key=key, on_change=moved)
    elif len(choices) > 1:
        st.select_slider(setting.title, choices, format_func=label, key=key, on_change=moved)


def _weights(setting: WeightsSetting, values: Sequence[float]) -> None:
    def moved() -> None:
        weights = tuple(st.session_state[f"weight.{each.key}"] for each in setting.weights)
        _change(**{setting.key: None if weights == setting.default else setting.write(weights)})

    st.caption(setting.title)
    columns = st.columns(2)
    for place, signal in enumerate(setting.weights):
        key, weight = f"weight.{signal.key}", float(values[place])
        st.session_state[key] = weight
        top = max(2.0, float(round(2 * signal.default)), weight)
        columns[place % 2].slider(
            signal.title, 0.0, top, step=0.01, key=key, on_change=moved, help=signal.meaning
        )


def _results(view: CaseView, judgement: Judgement) -> None:
    before, curve = slices.accuracy(view.selected), judgement.curve(view.mask)
    after, reachable = judgement.scores(view.mask)
    low, high = after.interval
    with st.container(horizontal=True, gap="large"):
        st.metric(
            "Accuracy",
            f"{after.value:.1%}",
            f"{100 * (after.value - before.value):+.1f} points" if after != before else None,
            help=f"95% interval {low:.1%} to {high:.1%}. As recorded: {before.value:.1%}.",
            width="content",
        )
        st.metric(
            f"Best reachable at k = {judgement.k}",
            f"{reachable.value:.1%}",
            help="The accuracy of a perfect choice among the first k candidates.",
            width="content",
        )
    if view.judgement:
        with st.container(horizontal=True):
            for change, icon in ((FIXED, "check"), (BROKEN, "close")):
                st.button(
                    f"List the {len(view.lists[change]):,} {change}",
                    icon=f":material/{icon}:",
                    disabled=view.lists[change].empty,
                    on_click=filters.narrow,
                    kwargs={"show": change},
                )
    st.vega_lite_chart(spec=drawings.accuracy_at_k(curve), width="stretch")
