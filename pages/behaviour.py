"""Behaviour: change a word problem in five ways, and see whether the answer does as it should."""

import streamlit as st

from pages.ui import address, navigation, text
from pages.ui.inspection import behaviour, picker
from pages.ui.stories import inputs

navigation.open_page(
    "Behaviour",
    "Does a model understand a story, or only its looks? New names, an idle sentence or a moved "
    "question should leave its answer alone, and new numbers should move it. An answer that "
    "survives the loss of the question did not need the question.",
)

VIEWS = {"recorded": "Recorded tests", "story": "One story"}

if "story" in st.query_params and "view" not in st.query_params:
    address.put(view="story")
with text.stop_on_error():
    with st.container(horizontal=True, gap="medium"):
        view = picker.segments("View", VIEWS, "view", resets=("set", "change", "show", "case"))
        model = inputs.model_picker()
    if view == "story":
        behaviour.typed(model)
    else:
        behaviour.recorded(model)
