"""Errors: where a recorded run fails, and why."""

import streamlit as st

from core.inspection.views import CaseView
from core.storage import notes
from pages.ui import datasets, navigation, text
from pages.ui.inspection import (
    filters,
    imported_runs,
    listing,
    note_editor,
    overview,
    picker,
    rules,
)
from pages.ui.inspection.views import ErrorsView

navigation.open_page(
    "Errors",
    "Where does a model fail, and why? A *case* is one question of a test, and each wrong case has "
    "a *cause*: the step at which the right answer was lost. Click a cause or a [[slice]] to list "
    "its cases. Then click a case to see its working.",
)
view = ErrorsView.read()

with st.container(horizontal=True, vertical_alignment="bottom"):
    key = picker.pick_run(view, "run", "Model", picker.pick_set(view))
cases = picker.open_run(key)
with text.stop_on_error():
    all_notes = notes.load()
own_notes = notes.on_set(all_notes, key.subject, key.dataset)

rule = rules.in_force(view, cases)
case_view = CaseView(
    cases,
    filters.selection(view, cases.facets),
    view.pick("cause", ["", *(cause.key for cause in cases.causes)]),
    view.pick("tag", ["", *(tag for note in own_notes.values() for tag in note.tags)]),
    own_notes,
    cases.replay.judge(rule) if cases.replay and rule != cases.replay.recorded else None,
)
show = view.pick("show", case_view.lists, listing.usual_list(case_view))
case = listing.open_case(view, case_view, show)

overview.headline(case_view)
imported_runs.remarks(view, cases.run)
overview.charts(view, case_view, case)
rules.panel(view, case_view, rule)
listing.cases(view, case_view, show, case)
if case is not None and listing.draw_case(view, case_view, show, case):
    note_editor.editor(view, key, case, all_notes)
note_editor.exports(case_view, show, all_notes)
datasets.credit_set(key.subject, key.dataset)
