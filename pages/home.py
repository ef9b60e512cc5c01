"""Home: the idea behind all three subjects, a short tour, and whose work it rests on."""

from html import escape

import streamlit as st

from core.data.credits import credits
from pages.ui import guessing, navigation, tour
from pages.ui.tables import table

navigation.open_page(
    "Show Your Work",
    "Small language models that show every step behind their answer. Each **model proposes** "
    "several candidates, **exact code** works them out, and a **plain rule** picks one. So you can "
    "see why an answer is right, and where a wrong one went wrong.",
)

st.header("A two-minute tour", anchor=False)
stops = [stop.without_answer() if guessing.is_on() else stop for stop in tour.stops()]
numbered = list(enumerate(stops, 1))
for row in (numbered[:3], numbered[3:]):
    for column, (number, stop) in zip(st.columns(3, border=True), row, strict=True):
        with column, st.container(height="stretch", vertical_alignment="distribute"):
            with st.container(gap="xsmall"):
                st.caption(f"{number} · {stop.subject}")
                st.subheader(stop.title, anchor=False)
                st.markdown(stop.text)
            with st.container(gap="xxsmall"):
                for place, link in enumerate(stop.links):
                    label = link.label if place else f":primary[**{link.label}**]"
                    navigation.link(link.page, label, **link.query)
st.caption(
    "Teaching? Turn on **Guess first** in the sidebar, and answers stay hidden until you reveal "
    "them. The address of any page is a link to exactly what you see."
)

st.header("The same three steps, three times", anchor=False)
table(
    ["", "The model proposes", "Exact code then", "The rule picks"],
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
