"""The Workbench's practice: problems with known answers, marked for a score."""

import streamlit as st

from core.programs.datasets.problems import MathQAProblem
from core.programs.workbench import storage
from core.programs.workbench.annotations import PASS_MARK
from core.programs.workbench.drafts import known_problems
from core.programs.workbench.work import AnnotationWork

from .. import controls, guessing, text
from ..address import Changes, warn
from . import builder, drawing
from .views import WorkbenchMode, WorkbenchView

NEXT = "next"  # as an `exercise`, the first problem that has not been tried


def mode_changes(view: WorkbenchView, mode: WorkbenchMode) -> Changes:
    """Change the mode. Practice never starts on the problem whose answer was just shown."""
    if mode is WorkbenchMode.PRACTISE and view.exercise is None:
        return {"mode": mode, "exercise": NEXT}
    return {"mode": mode}


def draw(view: WorkbenchView, work: AnnotationWork) -> None:
    """The score, one problem, and either the step builder or the marked attempt."""
    if view.exercise is None and view.problem:  # a link may name them as it does for Annotate
        view = view.assume(
            exercise=view.problem, attempt=view.steps, problem=None, category=view.category
        )
    with text.stop_on_error():
        problem = _exercise(view, work)

    score = work.score
    standing = f"**Score: {score.right} of {score.total}.** " if score.total else ""
    st.markdown(
        f"{standing}The answers to these problems are known, and only your first try counts. "
        f"While your score is below {PASS_MARK:.0%}, the programs that you submit under "
        "**Annotate** go back into the queue, to be written again."
    )
    if score.total and st.button("Start again", icon=":material/restart_alt:", type="tertiary"):
        with text.stop_on_error(), storage.changing() as stored:
            stored.restart_practice()
        view.update(exercise=NEXT, attempt=None)
        st.rerun()
    if problem is None:
        st.success("You have tried every known problem. Download MathQA for thousands more.")
        return
    if view.exercise != problem.id:
        view = view.assume(exercise=problem.id, category=view.category)
    marked = problem.id in work.marks
    with st.container(border=True):
        drawing.draw_problem(problem, reveal=marked and not guessing.is_hidden(problem.key))
        drawing.credit(problem)
    draft = builder.current(problem, view.attempt)
    if not marked:
        builder.build(view, "attempt", draft)
        if st.button("Mark my program", type="primary", disabled=not draft.steps):
            with text.stop_on_error(), storage.changing() as stored:
                stored.practise(draft)
            st.rerun()
        return
    if guessing.hides(problem.key, "Will your program be accepted?"):
        return
    if work.marks[problem.id]:
        st.success("Accepted.", icon=":material/check:")
    else:
        st.error("Not accepted.", icon=":material/close:")
    working = draft.working
    if working:
        builder.draw_checks(draft)
        drawing.draw_working(working, problem, "Your program")
    controls.button(view, "Next problem", {"exercise": NEXT}, type="primary")


def _exercise(view: WorkbenchView, work: AnnotationWork) -> MathQAProblem | None:
    """The problem that the view asks for, or else the first that has not been tried."""
    if view.exercise not in (None, NEXT):
        asked = next(known_problems(lambda id: id == view.exercise), None)
        if asked:
            return asked
        warn("The link asks for a problem that is not set for practice. Here is the next.")
    return next(known_problems(lambda id: id not in work.marks), None)
