"""Errors: where a recorded run fails, and why."""

import streamlit as st

from core.inspection.views import CaseView
from core.storage import notes
from pages.ui import navigation, text
from pages.ui.inspection import filters, listing, note_editor, overview, picker, request, rules

navigation.open_page(
    "Errors",
    "Where does a model fail, and why? Each wrong answer is traced to the stage that lost it. "
    "Click a cause or a slice to list its cases, and a case to see its working.",
)

with st.container(horizontal=True, vertical_alignment="bottom"):
    key = picker.pick_run(picker.pick_set(request.OF_SET), resets=request.OF_RUN)
cases = picker.open_run(key)
with text.stop_on_error():
    all_notes = notes.load()
own_notes = notes.on_set(all_notes, key.subject, key.dataset)

rule = request.rule(cases)
view = CaseView(
    cases,
    filters.selection(cases.facets),
    request.cause(cases),
    request.tag(own_notes),
    own_notes,
    cases.replay.judge(rule) if cases.replay and rule != cases.replay.recorded else None,
)
show = request.show(view)
case = request.case(cases, view.lists[show])

overview.headline(view)
overview.charts(view, case)
rules.panel(view, rule)
listing.cases(view, show, case)
if case is not None and listing.opened(view, show, case):
    note_editor.editor(key, case, all_notes)
note_editor.exports(view, show, all_notes)
picker.credit(key)
