"""Home: a live example, where to start, a short tour, and whose work the app rests on."""

from html import escape

import streamlit as st

from core import glossary as terms
from core.data.credits import credits
from pages.ui import guessing, navigation, tour
from pages.ui.stories import live_example
from pages.ui.stories.views import HomeView
from pages.ui.tables import table

navigation.open_page(
    "Show Your Work",
    "Small [[language models|language model]] that show every step behind their answer. See why "
    "an answer is right, or where it went wrong.",
)
view = HomeView.read()

with st.container(border=True):
    live_example.draw(view)

for column, way_in in zip(st.columns(len(tour.WAYS_IN), border=True), tour.WAYS_IN, strict=True):
    with column:
        tour.card(way_in)

st.header("A two-minute tour", anchor=False)
stops = [stop.without_answer() if guessing.is_on() else stop for stop in tour.stops()]
for row in (stops[:3], stops[3:]):
    for column, stop in zip(st.columns(3, border=True), row, strict=True):
        with column:
            tour.card(stop)

st.header("Three tasks, the same three steps", anchor=False)
table(
    ["", "The model proposes", "Code then", "The rule picks"],
    [
        [
            "<b>Word problems</b>",
            "equations over the story's numbers",
            "computes each value",
            "the first value that can be an answer",
        ],
        [
            "<b>MathQA</b>",
            "programs of named operations",
            "runs each step",
            "the option that a value matches",
        ],
        [
            "<b>Translations</b>",
            "which word translates which",
            "scores each candidate sentence",
            "the best score",
        ],
    ],
    text=range(4),
    stacked=True,
)

with st.expander("Glossary: every term in plain words", icon=":material/menu_book:"):
    st.caption("On every page, point at a word with a dotted line, or tap it, to see its meaning.")
    for section in terms.SECTIONS:
        st.subheader(section, anchor=False)
        st.markdown("\n".join(f"- **{term}.** {text}" for term, text in terms.in_order(section)))

st.header("Credits", anchor=False)
st.markdown(
    "The built-in stories and exam questions are model-written. The rest is other people's work:"
)
table(
    ["Model or data set", "By", "Licence"],
    ([escape(each.title), escape(each.by), escape(each.licence)] for each in credits()),
    text=range(3),
    stacked=True,
)
