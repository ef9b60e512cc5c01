"""Compare: any two recorded runs on one set, and the results of all models."""

import streamlit as st

from core import subjects
from core.inspection import catalogue
from core.inspection.comparison import compare, outcomes
from pages.ui import navigation, text
from pages.ui.inspection import comparison, imported_runs, leaderboards, picker

navigation.open_page(
    "Compare",
    "Is one model really better than another, and where? A *run* is a model's recorded answers to "
    "a whole set, so nothing here calls a model. You can bring the answers of your own.",
)

VIEWS = {"two": "Two runs", "results": "All results"}
PARTS = {"cases": "Cases", "slices": "Where they differ", "confidence": "Confidence"}
CHOICE = ("slice", "case", "search")

with st.container(horizontal=True), text.stop_on_error():
    view = picker.segments("View", VIEWS, "view")
    if view == "results":
        resets = ("set", "run", "against", *CHOICE)
        subject = picker.segments("Subject", subjects.titles(), "subject", resets)
    else:
        keys = picker.pick_set(("against", *CHOICE))
if view == "results":
    leaderboards.draw(subject)
    st.stop()

with st.container(horizontal=True):
    first = picker.pick_run(keys, "Run", resets=CHOICE)
    rival = next((key for key in keys if key != first), first)
    second = picker.pick_run(keys, "Against", name="against", default=rival, resets=CHOICE)

with st.expander(
    "Load a run made elsewhere",
    expanded=len(keys) == 1,
    icon=":material/upload_file:",
    key=imported_runs.expander_key(),
):
    imported_runs.load(first)

if first == second:
    st.info("Choose two different runs." if len(keys) > 1 else "This set has only one run so far.")
    if not catalogue.is_ready(first.subject, first.dataset):
        picker.open_run(first)
    st.stop()

with text.stop_on_error():
    pair = compare(outcomes(first), outcomes(second))
for run in pair.runs:
    imported_runs.remarks(run)
comparison.verdict(pair)

part = picker.segments("Look at", PARTS, "part", labelled=False)
if part == "confidence":
    comparison.confidence(pair)
else:
    draw = comparison.cases if part == "cases" else comparison.slices
    draw(pair, picker.open_run(first), picker.open_run(second))
    picker.credit(first)
