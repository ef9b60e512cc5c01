"""The top of the Errors page: the score, the funnel of causes, and accuracy by slice."""

from collections.abc import Mapping

import streamlit as st

from core.charts import inspection as drawings
from core.inspection import slices
from core.inspection.cases import Facet
from core.inspection.views import CaseView

from .. import guessing
from .. import old_address as address
from ..text import literal
from . import clicks, filters


def headline(view: CaseView) -> None:
    score, whole = slices.accuracy(view.selected), slices.accuracy(view.table)
    low, high = score.interval
    line = (
        f"**{score.total - score.right:,} wrong** of {score.total:,} · accuracy "
        f"**{score.value:.1%}** :gray[(95% interval {low:.1%} to {high:.1%})]"
        if score.total
        else "**No case** is in this selection"
    )
    if score.total < whole.total:
        line += f" in this selection; {whole.value:.1%} on all {whole.total:,}" * bool(score.total)
    st.markdown(line)


def _chips(view: CaseView) -> None:
    """What narrows the charts. It stands below them, so that a click does not move them."""
    selection = view.selection
    chips: dict[str, dict[str, object]] = {
        facet.titled(" or ".join(values)): {"slice": selection.without(facet).written}
        for facet in view.cases.facets
        if (values := selection.slices.get(facet.key))
    }
    chips |= {f"Search: {selection.search[:60]}": {"search": None}} if selection.search else {}
    chips |= {f"Tag: {view.tag}": {"tag": None}} if view.tag else {}
    with st.container(horizontal=True):  # always there, so that what follows keeps its place
        for label, change in chips.items():
            st.button(
                literal(label), icon=":material/close:", on_click=filters.narrow, kwargs=change
            )


def charts(view: CaseView, case: str | None) -> None:
    """Both charts. The open case's cause and slice are marked, unless they are to be guessed."""
    case = None if guessing.is_on() else case
    left, right = st.columns(2, border=True)
    with left:
        _funnel(view, case)
    with right:
        _slices(view, case)
    _chips(view)
    _worst(view)


def _funnel(view: CaseView, case: str | None) -> None:
    st.subheader("Why they are wrong", anchor=False)
    stages = slices.funnel(view.cases, view.selected)
    if not any(stage.lost for stage in stages):
        st.caption("There is no wrong answer in this selection.")
        return

    def choose(point: Mapping[str, str]) -> None:
        filters.narrow(cause=None if point["key"] == view.cause else point["key"], show=None)

    marked = "" if case is None else view.table.at[case, "cause"]
    clicks.chart(drawings.funnel(stages, view.cause, marked), choose, key="errors.funnel")
    if cause := next((stage.cause for stage in stages if stage.cause.key == view.cause), None):
        st.caption(f"**{literal(cause.title)}.** {literal(cause.meaning)} Click again to let go.")
    else:
        st.caption(
            "Each wrong answer has one cause: the first, from the top, that applies. Orange is "
            "lost at that stage, and grey at a later one. ▸ marks the open case."
        )
    with st.popover("What the causes mean", type="tertiary", icon=":material/help:"):
        lines = (f"- **{literal(s.cause.title)}.** {literal(s.cause.meaning)}" for s in stages)
        st.markdown("\n".join(lines))


def _slices(view: CaseView, case: str | None) -> None:
    facets = {facet.key: facet for facet in view.cases.facets}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Accuracy by" + " slice" * (not facets), anchor=False, width="content")
        if facets:
            by = address.get("by", list(facets))
            key = f"by.{by}.{'.'.join(facets)}"
            st.selectbox(
                "Slice by",
                list(facets),
                list(facets).index(by),
                lambda name: facets[name].title,
                key=key,
                on_change=lambda: address.put(by=st.session_state[key]),
                label_visibility="collapsed",
            )
    if not facets:
        st.caption("Nothing known about these cases tells them apart. Try a search below.")
        return
    _slice_chart(view, facets[by], case)


def _worst(view: CaseView) -> None:
    if not (worst := slices.worst(view.cases, view.selected)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Worst slices**",
            width="content",
            help="Those whose whole 95% interval is below the selection's accuracy. The lowest "
            "interval comes first, so a small slice must do much worse to be named. Many slices "
            "are tried, so take these as leads, not as findings.",
        )
        for each in worst:
            keys, score = {facet.key for facet, _ in each.parts}, each.accuracy
            others = [w for w in view.selection.written if w.partition(":")[0] not in keys]
            st.button(
                f"{literal(each.title)} :gray[({score.value:.0%} right, of {score.total:,})]",
                key=f"worst.{each.written}",
                on_click=filters.narrow,
                kwargs={"slice": others + each.written, "by": each.parts[0][0].key},
            )


def _slice_chart(view: CaseView, facet: Facet, case: str | None) -> None:
    rows, chosen = view.across(facet), view.selection.slices.get(facet.key, ())
    if not (found := slices.by_facet(rows, facet)):
        return

    def choose(point: Mapping[str, str]) -> None:
        value, others = point["key"], view.selection.without(facet).written
        filters.narrow(slice=others + [facet.written(value)] * (value not in chosen))

    marked = "" if case is None else view.table.at[case, facet.key]
    chart = drawings.accuracy_by_slice(found, slices.accuracy(rows).value, chosen, marked)
    clicks.chart(chart, choose, key=f"errors.by.{facet.key}")
    more = f" These are the largest of {len(found)}." * (len(found) > drawings.MOST_SLICES)
    st.caption(f"{facet.meaning} Lines are 95% intervals; the dashed one is all together.{more}")
