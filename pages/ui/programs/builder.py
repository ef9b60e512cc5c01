"""The step builder. The program so far lives in the page's address, as `steps`."""

import streamlit as st

from core.errors import InputError
from core.programs import parse
from core.programs.arithmetic import show
from core.programs.datasets.problems import MathQAProblem
from core.programs.language import ProgramStep
from core.programs.operations import OPERATIONS, Category
from core.programs.solver import Solver
from core.programs.workbench.drafts import Draft, operations_for

from .. import old_address as address
from .. import text
from . import drawing


def keep(draft: Draft) -> None:
    address.put(steps=draft.program)


def current(problem: MathQAProblem) -> Draft:
    written = st.query_params.get("steps", "")
    try:
        return Draft(problem, parse(written) if written else None)
    except InputError as error:
        text.show_error(error)
        return Draft(problem)


def build(draft: Draft) -> Category:
    """Draw the controls beside the program so far. Returns the category that is in force."""
    controls, so_far = st.columns(2, border=True)
    with controls:
        st.markdown(f"**Next step, #{len(draft.steps)}**")
        category = _next_step(draft)
        st.caption(drawing.NOTATION)
    with so_far:
        st.markdown("**Your program**")
        if working := draft.working:
            if working.error:
                text.show_error(working.error)
            drawing.draw_steps(working)
            drawing.draw_graph(working, draft.problem.reading.numbers)
        else:
            st.caption("No steps yet. The last step that you add is the answer.")
    return category


def _next_step(draft: Draft) -> Category:
    with text.stop_on_error():
        extracted = Solver().extractor.categorise(draft.problem.reading).category
    left, right = st.columns([2, 3])
    with left:
        category = address.select(
            "Category",
            list(Category),
            name="category",
            default=draft.problem.category or extracted,
            help="It decides which operations and constants are offered. `other` offers them all.",
        )
    offered = [operation.name for operation in operations_for(category)]
    operation = OPERATIONS[right.selectbox("Operation", offered, key="workbench.operation")]
    hint = f"{operation.explain()}: {operation.formula}"
    st.caption(f"`{operation.signature}` gives {text.literal(hint)}")

    valid = draft.arguments(category)
    columns = st.columns(len(operation.arguments))
    arguments = [
        column.selectbox(
            f"Argument {role}",
            list(valid),
            index=min(i, len(valid) - 1),
            format_func=lambda name: f"{name} = {show(valid[name])}",
            key=f"workbench.argument.{i}",
        )
        for i, (column, role) in enumerate(zip(columns, operation.arguments, strict=True))
    ]
    try:
        longer = draft.extended(ProgramStep(operation.name, tuple(arguments)))
    except InputError as error:
        longer = draft
        if draft.value is not None or not draft.steps:  # else an earlier step fails, and says so
            text.show_error(error)
    if longer is not draft and (working := longer.working):
        result = working.results[-1]
        text.show(f"{result.in_words} = {show(result.value)}", size=1.15)
    with st.container(horizontal=True):
        st.button(
            "Add step",
            type="primary",
            icon=":material/add:",
            disabled=longer is draft,
            on_click=keep,
            args=[longer],
        )
        empty = not draft.steps
        st.button(
            "Undo", icon=":material/undo:", disabled=empty, on_click=keep, args=[draft.undone()]
        )
        st.button("Clear", disabled=empty, on_click=keep, args=[Draft(draft.problem)])
    return category


def draw_checks(draft: Draft) -> None:
    lines = (
        f"{':green[✓]' if check.passed else ':red[✗]'} {text.literal(check.text)}"
        for check in draft.checks
    )
    st.markdown("  \n".join(lines))
