"""Workbench: write programs step by step, practise on known problems, and validate others' work."""

import streamlit as st

from core.errors import ArtefactError
from core.programs.workbench import storage
from core.serving import typed_text
from pages.ui import controls, navigation, text
from pages.ui.programs import annotate, practise, review
from pages.ui.programs.views import WorkbenchMode, WorkbenchView

navigation.open_page(
    "Workbench",
    "People wrote the [[programs|program]] of [[MathQA]], one step at a time. This is called "
    "[[annotation]], and you can do it here. Pick an [[operation]] and its [[arguments|argument]], "
    "then add the step. A program is accepted if it uses the problem's numbers and reaches the "
    "answer.",
)
view = WorkbenchView.read()

MODES = {
    WorkbenchMode.ANNOTATE: "Annotate",
    WorkbenchMode.PRACTISE: "Practise",
    WorkbenchMode.REVIEW: "Review and files",
}

try:
    work = storage.load()
except ArtefactError as error:
    text.show_error(error)
    st.button("Discard the stored work, and start again", on_click=storage.discard)
    st.stop()

left, right = st.columns([4, 1], gap="medium")
with left:
    mode = controls.segments(
        view, "mode", "Mode", MODES, changes=lambda new: practise.mode_changes(view, new)
    )
with right:  # a name is not part of the view: whoever follows a link signs with their own
    name = controls.text_box(
        "Your name",
        typed_text.NAME,
        key="workbench.name",
        persist_state="session",
        help="It is saved with your programs and your votes.",
    )
controls.require_length(name, typed_text.NAME)

if mode is WorkbenchMode.ANNOTATE:
    annotate.draw(view, work, name)
elif mode is WorkbenchMode.PRACTISE:
    practise.draw(view, work)
else:
    review.draw(view, work, name)
