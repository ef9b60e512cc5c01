"""Trying another decision rule on the recorded candidates."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.charts import inspection as drawings
from core.inspection import slices
from core.inspection.rules import BROKEN, FIXED, DecisionRule, Judgement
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
            _controls(view, rule, replay.recorded)
            st.button(
                "Back to the recorded rule",
                icon=":material/undo:",
                disabled=view.judgement is None,
                on_click=_change,
                kwargs=dict.fromkeys(request.OF_RULE),
            )
        with results:
            if len(view.selected):
                _results(view, rule, view.judgement or replay.judge(rule))
        st.caption(
            f"**What the record cannot tell.** {literal(replay.limits)} The causes and slices "
            "above stay those of the recorded rule. Tuning on a test set flatters the score."
        )


def _change(**parameters: object) -> None:
    address.put(**parameters, rule="open")
    changed = any(name in st.query_params for name in request.OF_RULE)
    if not changed and st.query_params.get("show") in (FIXED, BROKEN):
        filters.narrow(show=None)


def _controls(view: CaseView, rule: DecisionRule, recorded: DecisionRule) -> None:
    if recorded.weights:
        _weights(view, rule, recorded)
        return
    if recorded.filter:
        key = f"keep.{rule.filter}"

        def keep() -> None:
            _change(
                filter=None if st.session_state[key] == recorded.filter else st.session_state[key]
            )

        st.selectbox(
            "Filter: which values may be the answer",
            list(request.FILTERS),
            list(request.FILTERS).index(rule.filter),
            request.FILTERS.__getitem__,
            key=key,
            on_change=keep,
        )
    else:
        _slider(
            "Tolerance: how near to an option a value must be",
            "tolerance",
            request.TOLERANCES,
            (request.percent(rule.tolerance), request.percent(recorded.tolerance)),
            lambda value: value if value == "any" else f"{value}%",
        )
    choices = request.beam_choices(view.cases)
    label = "Beams: how many candidates are considered"
    _slider(label, "beams", choices, (str(rule.beams or choices[-1]), choices[-1]))


def _slider(
    label: str,
    name: str,
    choices: Sequence[str],
    now_and_recorded: tuple[str, str],
    describe: Callable[[str], str] = str,
) -> None:
    value, recorded = now_and_recorded
    key = f"errors.{name}"
    st.session_state[key] = value

    def moved() -> None:
        _change(**{name: None if st.session_state[key] == recorded else st.session_state[key]})

    if len(choices) > 1:
        st.select_slider(label, choices, format_func=describe, key=key, on_change=moved)


def _weights(view: CaseView, rule: DecisionRule, recorded: DecisionRule) -> None:
    from core.bitext.diagnosis.causes import signals_of

    def moved() -> None:
        weights = {name: st.session_state[f"weight.{name}"] for name in recorded.weights}
        written = ",".join(f"{weight:g}" for weight in weights.values())
        _change(weights=None if weights == recorded.weights else written)

    st.caption("A candidate's score is the sum of its signals, each times its weight.")
    columns = st.columns(2)
    for place, signal in enumerate(signals_of(view.cases.run)):
        key, weight = f"weight.{signal.key}", float(rule.weights[signal.key])
        st.session_state[key] = weight
        top = max(2.0, float(round(2 * recorded.weights[signal.key])), weight)
        columns[place % 2].slider(
            signal.title, 0.0, top, step=0.01, key=key, on_change=moved, help=signal.meaning
        )


def _results(view: CaseView, rule: DecisionRule, judgement: Judgement) -> None:
    before, curve = slices.accuracy(view.selected), judgement.curve(view.mask)
    after, reachable = judgement.scores(view.mask, rule)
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
            f"Best reachable at k = {rule.beams or judgement.ks[-1]}",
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
