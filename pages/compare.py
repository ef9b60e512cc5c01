"""Compare: any two recorded runs on one set, and the results of all models."""

from dataclasses import replace

import streamlit as st

from core import subjects
from core.inspection import catalogue
from core.inspection.comparison import compare, outcomes
from pages.ui import controls, datasets, navigation, text
from pages.ui.inspection import comparison, imported_runs, leaderboards, picker
from pages.ui.inspection.views import CompareView

navigation.open_page(
    "Compare",
    "Is one model really better than another, or was it lucky? Choose two [[runs|run]] on the same "
    "set of questions, and see where they differ. You can also bring your own model's answers.",
)
view = CompareView.read()

VIEWS = {"two": "Two runs", "results": "All results"}
PARTS = {"cases": "Cases", "slices": "Where they differ", "confidence": "Confidence"}

with st.container(horizontal=True), text.stop_on_error():
    shown = controls.segments(view, "view", "View", VIEWS)
    if shown == "results":
        subject = controls.segments(view, "subject", "Subject", subjects.titles())
    else:
        keys = picker.pick_set(view)
if shown == "results":
    leaderboards.draw(subject)
    st.stop()

with st.container(horizontal=True):
    first = picker.pick_run(view, "run", "Run", keys, also=comparison.WHOLE_SET)
    rival = next((key for key in keys if key != first), first)
    second = picker.pick_run(view, "against", "Against", keys, rival, also=comparison.WHOLE_SET)

with st.expander(
    "Load a run made elsewhere",
    expanded=len(keys) == 1,
    icon=":material/upload_file:",
    key=imported_runs.expander_key(),
):
    if not catalogue.is_ready(first.subject, first.dataset):
        st.markdown("Predictions are marked against the set's answers, so download it first.")
    else:
        name = imported_runs.form(first.subject, first.dataset, "Keep and compare")
        if name:
            other = first.model if first.model != name else None
            view.update(run=other, against=name, show=None, case=None, slice=None)
            st.rerun()

if first == second:
    st.info("Choose two different runs." if len(keys) > 1 else "This set has only one run so far.")
    if not catalogue.is_ready(first.subject, first.dataset):
        picker.open_run(first)
    st.stop()

with text.stop_on_error():
    pair = compare(outcomes(first), outcomes(second))
pair = replace(pair, uses_titles=True)
for run in pair.runs:
    imported_runs.remarks(view, run)
comparison.verdict(view, pair)

part = controls.segments(view, "part", "Look at", PARTS, label_visibility="collapsed")
if part == "confidence":
    comparison.confidence(pair)
else:
    draw = comparison.cases if part == "cases" else comparison.slices
    draw(view, pair, picker.open_run(first), picker.open_run(second))
    datasets.credit_set(first.subject, first.dataset)
