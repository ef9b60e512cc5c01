"""Trying another decision rule on the recorded candidates."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.charts import inspection as drawings
from core.inspection import slices
from core.inspection.cases import Cases
from core.inspection.rules import BROKEN, FIXED, Judgement
from core.inspection.settings import ChoiceSetting, DecisionRule
from core.inspection.views import CaseView

from .. import controls, glossary, weights
from ..address import Changes
from ..text import literal
from .views import ErrorsView


def in_force(view: ErrorsView, cases: Cases) -> DecisionRule:
    """The rule that the view asks for. A setting that it leaves out is as recorded."""
    rule: dict[str, object] = {}
    for setting in cases.replay.settings if cases.replay else ():
        if isinstance(setting, ChoiceSetting):
            rule[setting.key] = view.pick(setting.key, setting.choices, setting.default)
        else:
            rule[setting.key] = weights.in_force(view, setting)
    return rule


def panel(view: ErrorsView, case_view: CaseView, rule: DecisionRule) -> None:
    """The rule's controls and its results. They are worked out only while the panel is open."""
    replay = case_view.cases.replay
    if replay is None:
        st.caption("This run has no candidates, so its decision rule cannot be changed.")
        return
    usual = "open" if case_view.judgement else "closed"

    def toggled(is_open: bool) -> Changes:
        state = "open" if is_open else "closed"
        return {"rule": None if state == usual == "closed" else state}

    is_open = view.pick("rule", ["open", "closed"], usual) == "open"
    bound = view.bind("rule", is_open, changes=toggled)
    box = st.expander("Try another decision rule", icon=":material/tune:", **bound)
    if not is_open:
        return
    with box:
        glossary.markdown(
            "The model gave several [[candidates|candidate]] for each case, and a "
            "[[decision rule]] picked one. Change the rule, and see which cases it fixes or breaks."
        )
        settings, results = st.columns([2, 3], gap="large")
        with settings:
            for setting in replay.settings:
                changes = partial(_changes, view, rule, setting.key)
                if isinstance(setting, ChoiceSetting):
                    _choice(view, setting, rule[setting.key], changes)
                else:
                    weights.sliders(view, setting, rule[setting.key], columns=2, changes=changes)
            controls.button(
                view,
                "Back to the recorded rule",
                _as_recorded(view, rule),
                icon=":material/undo:",
                disabled=case_view.judgement is None,
            )
        with results:
            if len(case_view.selected):
                _results(view, case_view, case_view.judgement or replay.judge(rule))
        st.caption(
            f"**What the record cannot tell.** {literal(replay.limits)} The causes and slices "
            "above do not change with your rule. If you tune a rule on a test set, its score there "
            "will be too high."
        )


def _changes(view: ErrorsView, rule: DecisionRule, key: str, written: str | None) -> Changes:
    """Give the setting `key` another value, or with None its recorded one."""
    others = [other for other in rule if other != key and other in view.settings]
    if written is None and not others:
        return _as_recorded(view, rule)
    return {key: written, "rule": "open"}


def _as_recorded(view: ErrorsView, rule: DecisionRule) -> Changes:
    changes: dict[str, object] = {**dict.fromkeys(rule), "rule": "open"}
    if view.show in (FIXED, BROKEN):  # only a changed rule has these lists
        changes |= {"show": None, "case": None}
    return changes


def _choice(
    view: ErrorsView, setting: ChoiceSetting, value: str, changes: Callable[[str | None], Changes]
) -> None:
    if len(setting.choices) < 2:
        return
    bound = view.bind(
        setting.key,
        value,
        key=f"{setting.key}.{hash(tuple(setting.choices))}",
        changes=lambda new: changes(None if new == setting.default else new),
    )
    control: Callable[..., object] = st.selectbox
    if setting.is_scale:
        control = st.select_slider
    control(setting.title, list(setting.choices), format_func=setting.choices.__getitem__, **bound)


def _results(view: ErrorsView, case_view: CaseView, judgement: Judgement) -> None:
    before, curve = slices.accuracy(case_view.selected), judgement.curve(case_view.mask)
    after, reachable = judgement.scores(case_view.mask)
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
            f"Right answer in the first {judgement.k}",
            f"{reachable.value:.1%}",
            help="No rule that picks among these candidates can have a higher accuracy.",
            width="content",
        )
    if case_view.judgement:
        with st.container(horizontal=True):
            for change, icon in ((FIXED, "check"), (BROKEN, "close")):
                controls.button(
                    view,
                    f"List the {len(case_view.lists[change]):,} {change}",
                    icon=f":material/{icon}:",
                    disabled=case_view.lists[change].empty,
                    changes={"show": change, "case": None},
                )
    st.vega_lite_chart(spec=drawings.accuracy_at_k(curve), width="stretch")
