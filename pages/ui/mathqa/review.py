"""The Workbench's review: the work so far, validation votes, and files in and out."""

from functools import partial

import streamlit as st

from core.data.files import Report
from core.errors import InputError
from core.programs.annotations import Annotation, Status, Work

from .. import text
from ..yours import uploads
from . import builder, drawing


def review(work: Work, name: str) -> None:
    st.markdown(
        "Your work lives in this browser tab until you export it. To validate as a group, each "
        "person imports one file, votes and exports; then import all their files here. A program "
        "stands when two of three validators accept it.",
        width=820,
    )
    _import(work)
    if not (annotations := work.annotations):
        st.info("Nothing yet. Submit a program under **Annotate**, or import a file.")
        return
    st.header("The work", anchor=False)
    statuses = [annotation.status for annotation in annotations]
    st.caption(" · ".join(work.tally))
    rows = [
        {
            "Status": f"{status}: {a.reason}" if a.reason else status.value,
            "For": sum(a.votes.values()),
            "Against": len(a.votes) - sum(a.votes.values()),
            "By": a.annotator,
            "Program": str(a.program or ""),
            "Problem": a.problem.text,
        }
        for a, status in zip(annotations, statuses, strict=True)
    ]
    selection = st.dataframe(
        rows,
        hide_index=True,
        height=min(len(rows), 7) * 35 + 38,
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"workbench.table.{len(rows)}",
    ).selection
    with st.container(horizontal=True):
        for label, only in (("Export all", list(Status)), ("Export what stands", [Status.STANDS])):
            st.download_button(
                label,
                partial(work.export, only),
                "mathqa-work.json" if len(only) > 1 else "mathqa-validated.json",
                "application/json",
                icon=":material/download:",
                disabled=not set(only) & set(statuses),
            )
    _validate(work, name, annotations[next(iter(selection.rows), 0)])


def _import(work: Work) -> None:
    files = uploads.files_box(
        "Import exported work, or problems to annotate", key="workbench.files"
    )
    earlier = st.session_state.get("workbench.imported", {})
    reports: dict[str, Report] = {}
    for digest, file in {uploads.digest(file): file for file in files}.items():
        try:
            with st.spinner("Reading the file…"):
                reports[digest] = earlier.get(digest) or work.merge(file)
        except InputError as error:
            text.show_error(error)
        else:
            uploads.report(reports[digest], key=digest, summary=f"{file.name} was read.")
    st.session_state["workbench.imported"] = reports


def _validate(work: Work, name: str, annotation: Annotation) -> None:
    st.header("Validate the selected row", anchor=False)
    problem, program = st.columns(2, border=True)
    with problem:
        drawing.draw_problem(annotation.problem)
        drawing.credit(annotation.problem)
        votes = (
            f"{who} {'accepts' if vote else 'rejects'}" for who, vote in annotation.votes.items()
        )
        text.show("; ".join(votes) or "No votes yet.", muted=True)
    with program:
        if working := annotation.draft.working:
            drawing.draw_steps(working)
            builder.draw_checks(annotation.draft)
        else:
            st.caption("It has no program.")
    closed = not name.strip() or annotation.program is None
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, icon, accept in (("Accept", "thumb_up", True), ("Reject", "thumb_down", False)):
            st.button(
                label,
                icon=f":material/{icon}:",
                disabled=closed,
                on_click=work.vote,
                args=[annotation, name, accept],
            )
        st.button("Remove from the work", type="tertiary", on_click=work.remove, args=[annotation])
        if not name.strip():
            st.caption("Give your name, above, to vote.")
