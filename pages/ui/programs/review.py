"""The Workbench's review: the work so far, validation votes, and files in and out."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.data.files import Report, Upload
from core.errors import ShowWorkError
from core.programs.workbench import storage
from core.programs.workbench.annotations import Annotation, AnnotationStatus
from core.programs.workbench.work import AnnotationWork

from .. import clicks, guessing, text
from ..your_data import uploads
from . import builder, drawing
from .views import WorkbenchView


def draw(view: WorkbenchView, work: AnnotationWork, name: str) -> None:
    """The work so far, with its files and votes. `name` signs a vote."""
    st.markdown(
        "Your work is saved automatically. A group can check it: give everyone your exported "
        "file. Each person imports it, votes, and exports it again. Then import all their files "
        "here. A program *stands*, or is final, when two of three people accept it.",
        width=820,
    )
    if _import():
        work = storage.load()
    annotations = work.annotations
    if not annotations:
        st.info("Nothing yet. Submit a program under **Annotate**, or import a file.")
        return
    st.header("The work", anchor=False)
    st.caption(" · ".join(work.tally))
    places = range(1, len(annotations) + 1)
    place = view.pick("row", places)
    rows = pd.DataFrame(_row(annotation) for annotation in annotations)
    if guessing.is_on():
        rows = rows[["By", "Problem"]]
    clicks.table(view, "row", rows, places, place)
    with st.container(horizontal=True):
        _export("Export all", work, list(AnnotationStatus), "mathqa-work.json")
        _export("Export what stands", work, [AnnotationStatus.STANDS], "mathqa-validated.json")
        with st.popover("Clear the work", icon=":material/delete:"):
            st.markdown("All the rows and their votes will be gone for good. Export them first.")
            if st.button("Clear it", type="primary"):
                view.update(row=None, queue=None)
                _change(AnnotationWork.clear)
    _validate(view, name, annotations[place - 1])


def _row(annotation: Annotation) -> dict[str, object]:
    status, accepting = annotation.status, sum(annotation.counted_votes)
    return {
        "Status": f"{status}: {annotation.reason}" if annotation.reason else status.value,
        "For": accepting,
        "Against": len(annotation.counted_votes) - accepting,
        "By": annotation.annotator,
        "Program": str(annotation.program or ""),
        "Problem": annotation.problem.text,
    }


def _export(label: str, work: AnnotationWork, only: list[AnnotationStatus], file: str) -> None:
    st.download_button(
        label,
        partial(work.export, only),
        file,
        "application/json",
        icon=":material/download:",
        disabled=not any(annotation.status in only for annotation in work.annotations),
    )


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


def _validate(view: WorkbenchView, name: str, annotation: Annotation) -> None:
    st.header("Vote on the selected row", anchor=False)
    unanswered = st.empty()
    if guessing.hides(annotation.problem.key, "Work it out before you judge this program."):
        with unanswered.container(border=True):
            drawing.draw_problem(annotation.problem, reveal=False)
        return
    problem, program = st.columns(2, border=True)
    with problem:
        drawing.draw_problem(annotation.problem)
        drawing.credit(annotation.problem)
        votes = (
            f"{who} {'accepts' if vote else 'rejects'}" for who, vote in annotation.votes.items()
        )
        text.show("; ".join(votes) or "No votes yet.", muted=True)
    with program:
        working = annotation.draft.working
        if working:
            drawing.draw_steps(working)
            builder.draw_checks(annotation.draft)
        else:
            st.caption("It has no program.")
    row = hash(annotation.key)  # a press is for the row that was shown, whatever another tab did
    closed = not name.strip() or annotation.program is None
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, icon, accept in (("Accept", "thumb_up", True), ("Reject", "thumb_down", False)):
            if st.button(label, icon=f":material/{icon}:", disabled=closed, key=f"{label}.{row}"):
                vote = partial(AnnotationWork.vote, annotation=annotation, validator=name)
                _change(partial(vote, accept=accept))
        with st.popover("Remove from the work", type="tertiary", key=f"ask.{row}"):
            st.markdown("This row and its votes will be gone for good.")
            if st.button("Remove it", type="primary", key=f"remove.{row}"):
                view.update(row=None, queue=None)
                _change(partial(AnnotationWork.remove, annotation=annotation))
        if not name.strip():
            st.caption("Give your name, above, to vote.")
