"""Solver: a typed word problem, through masking, beams and the filter to its answer."""

import streamlit as st

from core import model_names
from core.stories.filters import Filter
from core.stories.models import catalogue
from core.stories.models.recorded import opening_example
from pages.ui import controls, glossary, guessing, navigation, text
from pages.ui.stories import drawing, inputs, questioning, working
from pages.ui.stories.views import SolverView

navigation.open_page(
    "Solver",
    "A small [[language model]] reads a word problem with its numbers hidden, and proposes ten "
    "equations. Code computes each one exactly, and a [[filter]] picks the answer.",
)
view = SolverView.read()

left, right = st.columns(2, gap="medium")
with right, text.stop_on_error():
    inputs.example_picker(view, "story")
    name: str = inputs.model_picker(view, lambda new: working.model_changes(view, name, new))
    with st.container(horizontal=True):
        controls.select(view, "filter", "Filter", list(Filter), width=120, help=inputs.FILTERS_HELP)
        rivals = {key: model_names.with_key("stories", key) for key in catalogue.STORE.names()}
        label = "Compare with another model"
        rival = controls.select_or_none(view, "versus", label, rivals, placeholder="None")
with left, text.stop_on_error():
    typed = inputs.story_box(view, "story", opening_example().text)
    controls.button(view, "Solve", type="primary", icon=":material/calculate:")
    headline = st.empty()

with text.stop_on_error():
    profile = catalogue.profile(name)
    story = profile.mask(typed)
    read, masked = st.columns(2, gap="medium")
    is_corrected = bool(view.n or view.skip)
    with st.expander("Correct or ignore a number", is_corrected, icon=":material/edit:"):
        corrections = working.corrections(view, story)
    story = profile.mask(typed, corrections)
    with read:
        st.header("1. Find the numbers", anchor=False)
        drawing.show_story(story)
        for note in story.notes:
            st.caption(text.literal(note))
    with masked:
        st.header("2. Mask them", anchor=False)
        drawing.show_masked(story)
        glossary.caption(
            "After [[masking]], this is all that the model reads. It does not see the numbers. It "
            "only knows which of them are fractions."
        )

    st.header("3. Propose equations, and filter them", anchor=False)
    if guessing.hides(story, "Which equation would you write, and what is its value?"):
        st.stop()
    solutions = [working.solution(view, story, name)]
    if rival and rival != name:
        solutions.append(working.solution(view, story, rival))
    compared = len(solutions) > 1
    with headline:
        working.headline(solutions[0])
    working.explain_choice(solutions[0])
    for column, solution in zip(st.columns(len(solutions), gap="large"), solutions, strict=True):
        with column:
            if compared:
                st.subheader(text.model_name("stories", solution.model), anchor=False)
            working.beams(solution, narrow=compared)

    st.header("4. Answer", anchor=False)
    for column, solution in zip(st.columns(len(solutions), gap="large"), solutions, strict=True):
        with column:
            working.answer(solution, named=compared)

    st.header("Question the model", anchor=False)
    look, tab = controls.tabs(view, "look", ["Try my equation", "Search tree", "Attention"])
    with tab:
        if look == "Try my equation":
            questioning.own_equation(view, solutions[0])
        elif look == "Search tree":
            questioning.tree(view, working.solution(view, story, name, with_tree=True))
        else:
            questioning.attention(view, solutions[0])
