"""Workbench: write programs step by step, practise on known problems, and validate others' work."""

import streamlit as st

from core.programs.annotations import Work
from pages.ui import mathqa, navigation, workbench_modes, workbench_review

navigation.open_page(
    "Workbench",
    "Write a program as MathQA's annotators did: pick an operation, then its arguments, and see "
    "each value at once. It is accepted when it uses the problem's numbers and reaches the answer.",
)

MODES = {
    "annotate": ("Annotate", workbench_modes.annotate),
    "practise": ("Practise", workbench_modes.practise),
    "review": ("Review and files", workbench_review.review),
}

if not st.query_params and "workbench.work" not in st.session_state:
    st.query_params.update(workbench_modes.WORKED_EXAMPLE)
work: Work = st.session_state.setdefault("workbench.work", Work())

left, right = st.columns([3, 1], gap="medium")
mode = left.segmented_control(
    "Mode",
    list(MODES),
    default=mathqa.recalled("mode", list(MODES)),
    format_func=lambda name: MODES[name][0],
    required=True,
    key="workbench.mode",
    on_change=st.query_params.clear,
)
mathqa.remember("mode", mode, "annotate")
name = right.text_input(
    "Your name",
    st.session_state.get("workbench.person", ""),
    key="workbench.name",
    help="It signs your programs and your votes.",
)
st.session_state["workbench.person"] = name
MODES[mode][1](work, name)
