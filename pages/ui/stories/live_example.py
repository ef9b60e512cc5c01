"""The Home page's example: a story whose numbers can be changed. It loads no model."""

import streamlit as st

from core.stories import Solution
from core.stories.diagnosis.other_numbers import with_other_numbers
from core.stories.filters import Filter
from core.stories.models import catalogue
from core.stories.models.recorded import recorded_solution
from core.stories.numbers.notation import readable

from .. import controls, glossary, guessing, navigation, text, tour
from ..tables import table
from . import drawing
from .views import HomeView

NUMBERS = range(1, 100)
_BEAMS_SHOWN = 3


def draw(view: HomeView) -> None:
    """The story with a slider for each number, beside the model's equations and their values."""
    story = catalogue.profile(catalogue.DEFAULT).mask(tour.story(tour.LIVE_EXAMPLE).text)
    recorded = recorded_solution(story, catalogue.DEFAULT, Filter.AUTO)
    assert recorded is not None  # every built-in story has a recorded solution
    question, working = st.columns(2, gap="medium")
    with question:
        st.markdown("**Try it: change a number.**")
        shown_story = st.container()
        numbers = []
        with st.container(horizontal=True):
            for index, usual in enumerate(story.numbers):
                name = f"n{index}"
                numbers.append(controls.slider(view, name, name, NUMBERS, int(usual), width=95))
        solution = with_other_numbers(recorded, numbers)
        with shown_story:
            drawing.show_story(solution.story)
        glossary.caption(
            "The model sees only the [[placeholders|placeholder]] n0, n1 and n2. So its saved "
            "equations work for any numbers."
        )
    with working:
        if not guessing.hides(story, "Which equation would you write?"):
            _working(solution)


def _working(solution: Solution) -> None:
    """The best few equations, and the chosen one if it is not among them."""
    ranks = sorted({*range(_BEAMS_SHOWN), solution.rank or 0})
    rows = [
        [
            drawing.equation_html(solution.beams[rank].equation, solution.story),
            readable(solution.beams[rank].value),
            drawing.verdict_html(solution, rank),
        ]
        for rank in ranks
    ]
    header = ["1. The model proposes", "2. Code computes", "3. A rule picks"]
    table(header, rows, chosen=ranks.index(solution.rank or 0))
    glossary.markdown(
        f"Answer: **{text.literal(solution.answer_text)}**. The [[filter]] picks the first "
        f"equation whose value is {solution.rule}."
    )
    if solution.rank:
        st.caption("The best equation lost. Can this story still happen? If not, none is right.")
    navigation.link("solver", "See all the steps, or type your own story")
