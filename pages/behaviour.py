"""Behaviour: change a word problem in five ways, and see whether the answer does as it should."""

import streamlit as st

from pages.ui import controls, navigation, text
from pages.ui.stories import behaviour, inputs
from pages.ui.stories.views import BehaviourView

navigation.open_page(
    "Behaviour",
    "Does a model understand a story, or does it only know how such stories look? A [[behaviour "
    "test]] changes the story and checks the answer. New names should not change the answer, but "
    "new numbers should. And without the question, the model should not find the same answer.",
)
view = BehaviourView.read()

PARTS = {"recorded": "Saved tests", "story": "One story"}

with text.stop_on_error():
    with st.container(horizontal=True, gap="medium"):
        usual = "recorded" if view.story is None else "story"
        part = controls.segments(view, "view", "View", PARTS, usual)
        model = inputs.model_picker(view)
    if part == "story":
        behaviour.typed(view.assume(view="story"), model)
    else:
        behaviour.recorded(view, model)
