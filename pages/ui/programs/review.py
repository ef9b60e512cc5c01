"""The Workbench's review: the work so far, validation votes, and files in and out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.data.files import Report, Upload
from core.errors import ShowWorkError
from core.programs.workbench import storage
from core.programs.workbench.annotations import Annotation, AnnotationStatus, AnnotationWork

from .. import text
from ..your_data import uploads
from . import builder, drawing


def review(work: AnnotationWork, name: str) -> None:
    st.markdown(
        "Your work is saved as you go. To validate as a group, each person imports one file, "
        "votes and exports; then import all their files here. A program stands when two of three "
        "validators accept it.",
        width=820,
    )
    if _import():
        work = storage.load()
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
        for label, only in (
            ("Export all", list(AnnotationStatus)),
            ("Export what stands", [AnnotationStatus.STANDS]),
        ):
            st.download_button(
                label,
                partial(work.export, only),
                "mathqa-work.json" if len(only) > 1 else "mathqa-validated.json",
                "application/json",
                icon=":material/download:",
                disabled=not set(only) & set(statuses),
            )
        with st.popover("Clear the work", icon=":material/delete:"):
            st.markdown("All the rows and their votes will be gone for good. Export them first.")
            if st.button("Clear it", type="primary"):
                _change(AnnotationWork.clear)
    _validate(name, annotations[next(iter(selection.rows), 0)])


def _change(action: Callable[[AnnotationWork], None]) -> None:
    with text.stop_on_error(), storage.changing() as stored:
        action(stored)
    st.rerun()


def _import() -> bool:
    """Whether a file has just been merged into the work."""
    files = uploads.files_box(
        "Import exported work, or problems to annotate", key="workbench.files"
    )
    earlier = st.session_state.get("workbench.imported", {})
    reports: dict[str, Report] = {}
    for digest, file in {uploads.digest(file): file for file in files}.items():
        try:
            reports[digest] = earlier.get(digest) or _merge(file)
        except ShowWorkError as error:
            text.show_error(error)
        else:
            uploads.report(reports[digest], key=digest, summary=f"{file.name} was read.")
    st.session_state["workbench.imported"] = reports
    return not reports.keys() <= earlier.keys()


def _merge(file: Upload) -> Report:
    with st.spinner("Reading the file…"), storage.changing() as stored:
        return stored.merge(file)


def _validate(name: str, annotation: Annotation) -> None:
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
    row = hash(annotation.key)  # a press is for the row that was shown, whatever another tab did
    closed = not name.strip() or annotation.program is None
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, icon, accept in (("Accept", "thumb_up", True), ("Reject", "thumb_down", False)):
            if st.button(label, icon=f":material/{icon}:", disabled=closed, key=f"{label}.{row}"):
                _change(
                    partial(
                        AnnotationWork.vote, annotation=annotation, validator=name, accept=accept
                    )
                )
        if st.button("Remove from the work", type="tertiary", key=f"remove.{row}"):
            _change(partial(AnnotationWork.remove, annotation=annotation))
        if not name.strip():
            st.caption("Give your name, above, to vote.")
