"""The step builder: an operation and its arguments are added to the program so far."""

import streamlit as st

from core.errors import InputError
from core.programs import parse
from core.programs.arithmetic import show
from core.programs.datasets.problems import MathQAProblem
from core.programs.language import ProgramStep
from core.programs.operations import OPERATIONS, Category
from core.programs.solver import Solver
from core.programs.workbench.drafts import Draft, operations_for

from .. import controls, text
from . import drawing
from .views import WorkbenchView


def current(problem: MathQAProblem, written: str | None) -> Draft:
    """The draft whose program is `written`. If that cannot be read, an error and an empty draft."""
    try:
        return Draft(problem, parse(written) if written else None)
    except InputError as error:
        text.show_error(error)
        return Draft(problem)


def build(view: WorkbenchView, name: str, draft: Draft) -> Category:
    """Draw the controls beside the program in the field `name`. Returns the category in force."""
    next_step, so_far = st.columns(2, border=True)
    with next_step:
        st.markdown(f"**Next step, #{len(draft.steps)}**")
        category, step = _step_choice(view, draft)
        _step_buttons(view, name, draft, step)
        st.caption(drawing.NOTATION)
    with so_far:
        st.markdown("**Your program**")
        working = draft.working
        if working:
            if working.error:
                text.show_error(working.error)
            drawing.draw_steps(working)
            drawing.draw_graph(working, draft.problem.reading.numbers)
        else:
            st.caption("No steps yet. The last step that you add is the answer.")
    return category


def _step_choice(view: WorkbenchView, draft: Draft) -> tuple[Category, ProgramStep]:
    with text.stop_on_error():
        extracted = Solver().extractor.categorise(draft.problem.reading).category
    left, right = st.columns([2, 3])
    with left:
        category = controls.select(
            view,
            "category",
            "Category",
            list(Category),
            draft.problem.category or extracted,
            help="It decides which operations and constants are offered. `other` offers them all.",
        )
    with right:
        offered = [operation.name for operation in operations_for(category)]
        operation = OPERATIONS[controls.select(view, "operation", "Operation", offered)]
    hint = f"{operation.explain()}: {operation.formula}"
    st.caption(f"`{operation.signature}` gives {text.literal(hint)}")

    valid = {name: f"{name} = {show(value)}" for name, value in draft.arguments(category).items()}
    arguments = []
    for place, column in enumerate(st.columns(len(operation.arguments))):
        label = f"Argument {operation.arguments[place]}"
        default = list(valid)[min(place, len(valid) - 1)]
        with column:
            arguments.append(controls.select(view, f"argument{place}", label, valid, default))
    return category, ProgramStep(operation.name, tuple(arguments))


def _step_buttons(view: WorkbenchView, name: str, draft: Draft, step: ProgramStep) -> None:
    """What `step` would give, and the buttons that change the program."""
    try:
        longer = draft.extended(step)
    except InputError as error:
        longer = draft
        if draft.value is not None or not draft.steps:  # else an earlier step fails, and says so
            text.show_error(error)
    working = longer.working
    if longer is not draft and working:
        result = working.results[-1]
        text.show(f"{result.in_words} = {show(result.value)}", size=1.15)
    with st.container(horizontal=True):
        controls.button(
            view,
            "Add step",
            {name: longer.program},
            type="primary",
            icon=":material/add:",
            disabled=longer is draft,
        )
        undone = {name: draft.undone().program}
        controls.button(view, "Undo", undone, icon=":material/undo:", disabled=not draft.steps)
        controls.button(view, "Clear", {name: None}, disabled=not draft.steps)


def draw_checks(draft: Draft) -> None:
    """The acceptance checks, each with a tick or a cross."""
    lines = (
        f"{':green[✓]' if check.passed else ':red[✗]'} {text.literal(check.text)}"
        for check in draft.checks
    )
    st.markdown("  \n".join(lines))
