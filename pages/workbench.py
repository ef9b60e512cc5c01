"""Workbench: write programs step by step, practise on known problems, and validate others' work."""

import streamlit as st

from core.errors import ArtefactError
from core.programs.workbench import storage
from pages.ui import navigation, text
from pages.ui import old_address as address
from pages.ui.programs import modes, picker, review

navigation.open_page(
    "Workbench",
    "Write a program as MathQA's annotators did: pick an operation, then its arguments, and see "
    "each value at once. It is accepted when it uses the problem's numbers and reaches the answer.",
)

MODES = {
    "annotate": ("Annotate", modes.annotate),
    "practise": ("Practise", modes.practise),
    "review": ("Review and files", review.review),
}

is_bare = not {"problem", "mode", "steps"} & set(st.query_params)
if is_bare and "workbench.opened" not in st.session_state:
    address.put(**modes.WORKED_EXAMPLE)
st.session_state["workbench.opened"] = True
try:
    work = storage.load()
except ArtefactError as error:
    text.show_error(error)
    st.button("Discard the stored work, and start again", on_click=storage.discard)
    st.stop()


def change_mode() -> None:
    left_behind = dict.fromkeys(("problem", "text", "options", "find"))
    picker.move(mode=st.session_state["workbench.mode"], **left_behind)


mode = st.session_state["workbench.mode"] = address.get("mode", list(MODES))
left, right = st.columns([4, 1], gap="medium")
left.segmented_control(
    "Mode",
    list(MODES),
    format_func=lambda name: MODES[name][0],
    required=True,
    key="workbench.mode",
    on_change=change_mode,
)
name = right.text_input(
    "Your name",
    key="workbench.name",
    persist_state="session",
    help="It signs your programs and your votes.",
)
MODES[mode][1](work, name)
