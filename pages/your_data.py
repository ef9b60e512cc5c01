"""Your data: upload a file, solve it or train on it, and keep what comes of it."""

from importlib import import_module
from importlib.util import find_spec

import streamlit as st

from pages.ui import address, navigation, text
from pages.ui.yours import jobs

TABS = {"stories": "Word problems", "bitext": "Parallel text", "programs": "MathQA problems"}

navigation.open_page(
    "Your data",
    "Bring a contest's files, a worksheet or a corpus in your own language. Solve it, train a "
    "model on it, inspect the errors and download the results.",
)

subject = address.get("subject", list(TABS))
st.session_state["yours.subject"] = subject
st.segmented_control(
    "Kind of data",
    TABS,
    format_func=TABS.__getitem__,
    required=True,
    key="yours.subject",
    on_change=lambda: address.put(subject=st.session_state["yours.subject"]),
    label_visibility="collapsed",
)

if find_spec(f"pages.ui.yours.{subject}"):
    with text.stop_on_error():
        import_module(f"pages.ui.yours.{subject}").draw()
jobs.panel(subject)
