"""The table of cases, what narrows it, and the case that is open."""

import pandas as pd
import streamlit as st

from core.inspection.views import ALL, WRONG, CaseView

from .. import clicks, controls, guessing
from ..text import literal
from . import case, filters
from .views import ErrorsView


def usual_list(case_view: CaseView) -> str:
    """The list that is shown unless another is asked for."""
    return ALL if case_view.table["correct"].all() else WRONG


def open_case(view: ErrorsView, case_view: CaseView, show: str) -> str | None:
    """The case that the view names, even if it is not listed; else the first that is listed."""
    if view.case is None:
        return next(map(str, case_view.lists[show].index), None)
    if view.case in case_view.table.index:
        return view.case
    view.reject("case", "Choose one from the table.")
    return None


def cases(view: ErrorsView, case_view: CaseView, show: str, opened: str | None) -> None:
    """The filters, the choice of a list, and the table with the case `opened` marked."""
    st.subheader("Cases", anchor=False)
    _filters(view, case_view)
    rows = case_view.lists[show]
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.segments(
            view,
            "show",
            "Show",
            {name: f"{name.title()} · {len(each):,}" for name, each in case_view.lists.items()},
            show,
            changes=lambda new: {"show": new, "case": None},
            label_visibility="collapsed",
        )
        cause = next((each for each in case_view.cases.causes if each.key == view.cause), None)
        if cause:
            label, changes = f"Cause: {literal(cause.title)}", {"cause": None, "case": None}
            controls.button(view, label, changes, icon=":material/close:", disabled=show != WRONG)
    if case_view.selected.empty:
        st.info("No case is left. Take away a slice, a tag or a word of the search.")
    elif rows.empty:
        st.info("This list is empty. **All** has every case of the selection.")
    else:
        _table(view, case_view, rows, opened)


def draw_case(view: ErrorsView, case_view: CaseView, show: str, id: str) -> bool:
    """Draw a case, and tell whether its answer is showing."""
    cases, ids = case_view.cases, case_view.lists[show].index
    place = ids.get_loc(id) if id in ids else None
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            where = "not in this list" if place is None else f"{place + 1:,} of {len(ids):,}"
            st.markdown(f"**Case {literal(id)}** :gray[· {where}]", width="stretch")
            controls.previous_and_next(view, "case", ids, place)
        case.question(cases, id, with_options=guessing.is_on())
        if guessing.hides((cases.run.subject, cases.run.dataset, id)):
            return False
        case.working(cases, id)
        row = case_view.table.loc[id]
        if case_view.judgement and row["new_prediction"] != row["prediction"]:
            outcome = f", so it is **{row['change']}**" if row["change"] else ""
            st.info(
                f"Your rule answers “{literal(row['new_prediction'])}”{outcome}.",
                icon=":material/tune:",
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            case.link(cases, id)
            alike = [facet.written(row[facet.key]) for facet in cases.facets[:2]]
            controls.button(
                view,
                "Cases like this",
                icon=":material/filter_alt:",
                type="tertiary",
                help="Show only the cases with the same cause, and in the same first two slices.",
                changes={
                    "slice": alike,
                    "cause": row["cause"] or None,
                    "show": "right" if row["correct"] else None,
                    "case": id,
                },
            )
    return True


def _filters(view: ErrorsView, case_view: CaseView) -> None:
    tags = sorted({tag for note in case_view.notes.values() for tag in note.tags})
    words, slices, *rest = st.columns([2, 3, 1.3] if tags else [2, 3])
    with words:
        filters.search_box(view)
    with slices:
        filters.slice_box(view, case_view.selection, case_view.cases.facets)
    if tags:
        with rest[0]:
            controls.select_or_none(
                view, "tag", "Tag", tags, placeholder="Any tag", label_visibility="collapsed"
            )


def _table(view: ErrorsView, case_view: CaseView, rows: pd.DataFrame, opened: str | None) -> None:
    text, answer = case.widths(case_view.cases)
    if guessing.is_on():
        clicks.cases(
            view, rows, {"id": ("ID", None), "text": (case_view.cases.heading, None)}, opened
        )
        return
    columns = {"id": ("ID", None), "text": (case_view.cases.heading, text)}
    columns |= {"answer": ("Answer", answer), "prediction": ("Model", answer)}
    if case_view.judgement:
        columns["new_prediction"] = "Your rule", answer
    columns |= {"cause": ("Cause", 205)}
    causes = {cause.key: f"✗ {cause.title}" for cause in case_view.cases.causes} | {"": "✓ right"}
    shown = rows.assign(cause=rows["cause"].map(causes))
    if case_view.notes:
        columns["note"] = "Tags and note", 200
        notes = {
            id: " · ".join(filter(None, (*note.tags, note.text)))
            for id, note in case_view.notes.items()
        }
        shown["note"] = rows["id"].map(notes).fillna("")
    clicks.cases(view, shown, columns, opened)
