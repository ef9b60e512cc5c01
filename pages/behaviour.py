"""Behaviour: change a word problem in five ways, and see whether the answer does as it should."""

import streamlit as st

from pages.ui import behaviour, navigation, stories, text

navigation.open_page(
    "Behaviour",
    "Does a model understand a story, or only its looks? New names, an idle sentence or a moved "
    "question should leave its answer alone. New numbers should move it. And an answer that "
    "survives the loss of the question was never based on the question.",
)

with text.stop_on_error():
    model = stories.model_picker()
    many, one = st.tabs(
        ["Recorded tests", "One story"], key="tests", on_change="rerun", bind="query-params"
    )
    if one.open:
        with one:
            behaviour.typed(model)
    else:
        with many:
            behaviour.recorded(model)
