"""The top of the Errors page: the score, the causes of the errors, and accuracy by slice."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import plotly.graph_objects as go
import streamlit as st

from core.charts import inspection as drawings
from core.charts import plotly_theme
from core.charts.error_flow import error_flow
from core.inspection import catalogue, slices
from core.inspection.cases import Facet
from core.inspection.views import CaseView

from .. import clicks, controls, glossary, guessing
from ..address import Changes
from ..text import literal
from .views import ErrorsView


def headline(case_view: CaseView) -> None:
    """The accuracy of the selected cases, in a line."""
    score, whole = slices.accuracy(case_view.selected), slices.accuracy(case_view.table)
    if not score.total:
        st.markdown("**No case** is in this selection")
        return
    low, high = score.interval
    line = (
        f"**{score.total - score.right:,} wrong** of {score.total:,} · [[accuracy]] "
        f"**{score.value:.1%}** (95% [[interval|confidence interval]] {low:.1%} to {high:.1%})"
    )
    if score.total < whole.total:
        line += f" in this selection; {whole.value:.1%} on all {whole.total:,}"
    glossary.markdown(line)
    warning = catalogue.training_warning(case_view.cases.run)
    if warning:
        st.warning(literal(warning), icon=":material/warning:")


def _chips(view: ErrorsView, case_view: CaseView) -> None:
    """What narrows the charts. It stands below them, so that a click does not move them."""
    selection = case_view.selection
    chips: dict[str, Changes] = {}  # by label, what a click takes away
    for facet in case_view.cases.facets:
        if facet.key in selection.slices:
            label = facet.titled(" or ".join(selection.slices[facet.key]))
            chips[label] = {"slice": selection.without(facet).written}
    if selection.search:
        chips[f"Search: {selection.search[:60]}"] = {"search": None}
    if case_view.tag:
        chips[f"Tag: {case_view.tag}"] = {"tag": None}
    with st.container(horizontal=True):  # always there, so that what follows keeps its place
        for label, changes in chips.items():
            controls.button(view, literal(label), changes, icon=":material/close:")


def charts(view: ErrorsView, case_view: CaseView, case: str | None) -> None:
    """The charts. The open case's cause and slice are marked, unless they are to be guessed."""
    case = None if guessing.is_on() else case
    stages = slices.funnel(case_view.cases, case_view.selected)
    if any(stage.lost for stage in stages):
        flow = _flow(tuple(stages), case_view.cause)
        st.plotly_chart(flow, config=plotly_theme.CONFIG, key="errors.flow")
    left, right = st.columns(2, border=True)
    with left:
        _causes(view, case_view, stages, case)
    with right:
        _slices(view, case_view, case)
    _chips(view, case_view)
    _worst(view, case_view)


@lru_cache(maxsize=32)
def _flow(stages: tuple[slices.FunnelStage, ...], cause: str) -> go.Figure:
    """Plotly is slow to build a figure, and this one stays the same from case to case."""
    return error_flow(stages, cause)


def _causes(
    view: ErrorsView, case_view: CaseView, stages: Sequence[slices.FunnelStage], case: str | None
) -> None:
    st.subheader("Why they are wrong", anchor=False)
    if not any(stage.lost for stage in stages):
        st.caption("There is no wrong answer in this selection.")
        return

    def choose(point: Mapping[str, str]) -> Changes:
        cause = None if point["key"] == case_view.cause else point["key"]
        return {"cause": cause, "show": None, "case": None}

    marked = "" if case is None else case_view.table.at[case, "cause"]
    clicks.chart(
        view, drawings.causes(stages, case_view.cause, marked), choose, key="errors.causes"
    )
    cause = next((stage.cause for stage in stages if stage.cause.key == case_view.cause), None)
    if cause:
        meaning = f"**{literal(cause.title)}.** {literal(cause.meaning)}"
        st.caption(f"{meaning} Click it again to list all the wrong answers.")
    else:
        st.caption(
            "Each wrong answer is counted once, under the first cause from the top that fits it. "
            "Click a cause to list its cases. ▸ marks the case that is open below."
        )
    with st.popover("What the causes mean", type="tertiary", icon=":material/help:"):
        lines = (f"- **{literal(s.cause.title)}.** {literal(s.cause.meaning)}" for s in stages)
        st.markdown("\n".join(lines))


def _slices(view: ErrorsView, case_view: CaseView, case: str | None) -> None:
    facets = {facet.key: facet for facet in case_view.cases.facets}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            "Accuracy by" if facets else "Accuracy by slice", anchor=False, width="content"
        )
        if facets:
            titles = {key: facet.title for key, facet in facets.items()}
            by = controls.select(view, "by", "Slice by", titles, label_visibility="collapsed")
    if not facets:
        st.caption("These cases have no groups to compare. Try a search below.")
        return
    _slice_chart(view, case_view, facets[by], case)


def _worst(view: ErrorsView, case_view: CaseView) -> None:
    worst = slices.worst(case_view.cases, case_view.selected)
    if not worst:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Worst slices**",
            width="content",
            help="Groups of cases on which the model does clearly worse: their whole 95% interval "
            "is below its accuracy. Many groups are tried, so one can look bad by chance. Take "
            "these as hints, and check them on other data.",
        )
        for each in worst:
            keys, score = {facet.key for facet, _ in each.parts}, each.accuracy
            others = [w for w in case_view.selection.written if w.partition(":")[0] not in keys]
            controls.button(
                view,
                f"{literal(each.title)} :gray[({score.value:.0%} right, of {score.total:,})]",
                key=f"worst.{each.written}",
                changes={"slice": others + each.written, "by": each.parts[0][0].key},
            )


def _slice_chart(view: ErrorsView, case_view: CaseView, facet: Facet, case: str | None) -> None:
    rows, chosen = case_view.across(facet), case_view.selection.slices.get(facet.key, ())
    found = slices.by_facet(rows, facet)
    if not found:
        return

    def choose(point: Mapping[str, str]) -> Changes:
        value, others = point["key"], case_view.selection.without(facet).written
        return {"slice": others if value in chosen else [*others, facet.written(value)]}

    marked = "" if case is None else case_view.table.at[case, facet.key]
    chart = drawings.accuracy_by_slice(found, slices.accuracy(rows).value, chosen, marked)
    clicks.chart(view, chart, choose, key=f"errors.by.{facet.key}")
    more = f" These are the largest of {len(found)}." if len(found) > drawings.MOST_SLICES else ""
    st.caption(
        f"{literal(facet.meaning)} Each dot is the accuracy on one slice, and its line is the 95% "
        f"interval. The dashed line is the accuracy on all of them.{more}"
    )
