"""Align: a pair's word links by IBM Model 1 and by the HMM, and a person's corrections to them."""

import streamlit as st

from core.bitext.correcting import corrections
from pages.ui import guessing, navigation
from pages.ui.align import choices, comparison, correcting, models, upload
from pages.ui.align.views import AlignView
from pages.ui.bitext import drawing
from pages.ui.text import show, stop_on_error

navigation.open_page(
    "Align",
    "Which word translates which? [[IBM Model 1]] looks only at which words appear together. The "
    "[[HMM]] also learns word order. Compare their links, and click to correct them.",
)
view = AlignView.read()

with stop_on_error():
    if view.upload:
        upload.draw(view)
        st.stop()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        name = choices.corpus_choice(view)
        rule = choices.rule_choice(view)
    stored = corrections.load()
    study = models.study(name, stored, rule)
text = study.text
corrected = text.corrected(stored.current)

with bar:
    found = choices.listed_pairs(view, name, study, corrected)
    choices.upload_button(view)
place = choices.pair_choice(view, name, study, found, corrected)
if place is not None:
    pair = text.shown(place)
    if guessing.is_hidden(pair):
        show(f"{pair.query}\n{pair.translation}", size=1.1)
    if guessing.hides(pair, "Which words would you link?"):
        drawing.credit(text.corpus)
        st.stop()
    comparison.one_pair(study, place, corrected.get(place), name)

st.header("Your corrections", anchor=False)
correcting.all_pairs(view, study, corrected, place)

if text.gold:
    st.header("Against the gold links", anchor=False)
    comparison.scores(study, name)

st.header("What the HMM learnt about word order", anchor=False)
comparison.jumps(study, name)
drawing.credit(text.corpus)
