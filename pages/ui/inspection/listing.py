"""The table of cases, what narrows it, and the case that is open."""

import pandas as pd
import streamlit as st

from core.inspection.views import WRONG, CaseView

from .. import guessing
from .. import old_address as address
from ..text import literal
from . import case, clicks, filters, picker, request


def cases(view: CaseView, show: str, opened: str | None) -> None:
    st.subheader("Cases", anchor=False)
    _filters(view)
    rows = view.lists[show]
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {name: f"{name.title()} · {len(each):,}" for name, each in view.lists.items()}
        picker.segments(
            "Show", titles, "show", ("case",), default=request.usual_list(view), labelled=False
        )
        if cause := next((c for c in view.cases.causes if c.key == view.cause), None):
            st.button(
                f"Cause: {literal(cause.title)}",
                icon=":material/close:",
                disabled=show != WRONG,
                on_click=filters.narrow,
                kwargs={"cause": None},
            )
    if view.selected.empty:
        st.info("No case is left. Take away a slice, a tag or a word of the search.")
    elif rows.empty:
        st.info("This list is empty. **All** has every case of the selection.")
    else:
        _table(view, rows, opened)


def opened(view: CaseView, show: str, id: str) -> bool:
    """Draw a case, and tell whether its answer is showing."""
    cases, ids = view.cases, view.lists[show].index
    place = ids.get_loc(id) if id in ids else None
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            where = "not in this list" if place is None else f"{place + 1:,} of {len(ids):,}"
            st.markdown(f"**Case {literal(id)}** :gray[· {where}]", width="stretch")
            for label, icon, step in (
                ("Previous", "chevron_left", -1),
                ("Next", "chevron_right", 1),
            ):
                target = (-1 if place is None else place) + step
                exists = 0 <= target < len(ids)
                st.button(
                    label,
                    icon=f":material/{icon}:",
                    type="tertiary",
                    disabled=not exists,
                    on_click=address.put,
                    kwargs={"case": ids[target] if exists else None},
                )
        case.question(cases, id, with_options=guessing.is_on())
        if guessing.hides((cases.run.subject, cases.run.dataset, id)):
            return False
        case.working(cases, id)
        row = view.table.loc[id]
        if view.judgement and row["new_prediction"] != row["prediction"]:
            outcome = f", so it is **{row['change']}**" if row["change"] else ""
            st.info(
                f"Your rule answers “{literal(row['new_prediction'])}”{outcome}.",
                icon=":material/tune:",
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            case.link(cases, id)
            alike = [facet.written(row[facet.key]) for facet in cases.facets[:2]]
            st.button(
                "Cases like this",
                icon=":material/filter_alt:",
                type="tertiary",
                help="Narrow the charts and the table to this case's cause and first two slices.",
                on_click=address.put,
                kwargs={
                    "slice": alike,
                    "cause": row["cause"] or None,
                    "show": "right" if row["correct"] else None,
                    "case": id,
                },
            )
    return True


def _filters(view: CaseView) -> None:
    tags = sorted({tag for note in view.notes.values() for tag in note.tags})
    words, slices, *rest = st.columns([2, 3, 1.3] if tags else [2, 3])
    with words:
        filters.search_box(view.selection)
    with slices:
        filters.slice_box(view.selection, view.cases.facets)
    if tags:
        st.session_state["errors.tag"] = view.tag or None
        rest[0].selectbox(
            "Tag",
            tags,
            None,
            key="errors.tag",
            placeholder="Any tag",
            label_visibility="collapsed",
            on_change=lambda: filters.narrow(tag=st.session_state["errors.tag"]),
        )


def _table(view: CaseView, rows: pd.DataFrame, opened: str | None) -> None:
    text, answer = case.widths(view.cases)
    if guessing.is_on():
        clicks.cases(rows, {"id": ("ID", None), "text": (view.cases.heading, None)}, opened)
        return
    columns = {"id": ("ID", None), "text": (view.cases.heading, text)}
    columns |= {"answer": ("Answer", answer), "prediction": ("Model", answer)}
    columns |= {"new_prediction": ("Your rule", answer)} if view.judgement else {}
    columns |= {"cause": ("Cause", 205)}
    causes = {cause.key: f"✗ {cause.title}" for cause in view.cases.causes} | {"": "✓ right"}
    shown = rows.assign(cause=rows["cause"].map(causes))
    if view.notes:
        columns["note"] = "Tags and note", 200
        notes = {id: " · ".join(filter(None, (*n.tags, n.text))) for id, n in view.notes.items()}
        shown["note"] = rows["id"].map(notes).fillna("")
    clicks.cases(shown, columns, opened)
