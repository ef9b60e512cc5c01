"""Home: what each part of the app does, and whose work it rests on."""

import streamlit as st

from core.data.registry import DATA_SETS
from pages.ui import navigation
from pages.ui.text import literal

navigation.open_page(
    "Show Your Work",
    "Three small language models that show every step behind their answer. Each one proposes "
    "several candidates, exact code works them out, and a plain rule picks one. So you can see "
    "why an answer is right, and where a wrong one went astray.",
)

PARTS = [
    (
        "Word problems",
        "Type an arithmetic story, and watch it become an equation.",
        ("equations over the story's numbers", "computes each value", "the first sensible value"),
        {"solver": "Solve a story", "weak_labels": "Learn from answers alone"},
    ),
    (
        "MathQA",
        "Follow an exam question as a program, one step at a time.",
        ("programs of named operations", "runs every step", "the option that a value matches"),
        {"programs": "Step through a program", "workbench": "Write one yourself"},
    ),
    (
        "Nahuatl",
        "Find a sentence's Spanish translation, word by word.",
        ("which word translates which", "scores each candidate", "the best score"),
        {
            "retrieval": "Match a sentence",
            "lexicon": "Look up a word",
            "search": "Search the corpus",
        },
    ),
]
STAGES = ("The model proposes", "Exact code", "The rule picks")

for column, (title, pitch, steps, links) in zip(st.columns(3, border=True), PARTS, strict=True):
    with column:
        st.header(title, anchor=False)
        st.markdown(pitch)
        st.markdown(
            "\n".join(f"1. **{stage}** {step}." for stage, step in zip(STAGES, steps, strict=True))
        )
        with st.container(gap=None):
            for name, label in links.items():
                navigation.link(name, label)

st.header("Credits", anchor=False)
st.markdown(
    "The built-in stories and exam questions are model-written. The rest is other people's work:"
)
SOURCES = [
    ("flan-t5 (small and base)", "Chung et al., 2022", "Apache-2.0"),
    ("Multilingual MiniLM", "Reimers and Gurevych, 2020", "Apache-2.0"),
    ("Axolotl corpus, from elotl", "Gutierrez-Vasques, Sierra and Pompa, 2016", "MPL-2.0"),
    *((each.title, each.credit, each.licence) for each in DATA_SETS.values()),
]
st.table(
    [
        dict(zip(("Model or data set", "By", "Licence"), map(literal, row), strict=True))
        for row in SOURCES
    ],
    border="horizontal",
    hide_index=True,
)
