"""Behaviour: change a word problem in five ways, and see whether the answer does as it should."""

import streamlit as st

from pages.ui import controls, navigation, text
from pages.ui.stories import behaviour, inputs
from pages.ui.stories.views import BehaviourView

navigation.open_page(
    "Behaviour",
    "Does a model understand a story, or only its looks? New names, an idle sentence or a moved "
    "question should leave its answer alone, and new numbers should move it. An answer that "
    "survives the loss of the question did not need the question.",
)
view = BehaviourView.read()

PARTS = {"recorded": "Recorded tests", "story": "One story"}

with text.stop_on_error():
    with st.container(horizontal=True, gap="medium"):
        usual = "recorded" if view.story is None else "story"
        part = controls.segments(view, "view", "View", PARTS, usual)
        model = inputs.model_picker(view)
    if part == "story":
        behaviour.typed(view.assume(view="story"), model)
    else:
        behaviour.recorded(view, model)
