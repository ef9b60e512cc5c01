"""Programs: a MathQA problem, the programs proposed for it, and any one of them step by step."""

import streamlit as st

from core import model_names
from core.programs.datasets.problems import ProblemSplit
from core.programs.models import catalogue
from core.programs.solution import ProgramModel
from pages.ui import controls, datasets, glossary, guessing, navigation, text
from pages.ui.programs import drawing, picker, ranking
from pages.ui.programs.views import ProgramsView

navigation.open_page(
    "Programs",
    "The model answers an exam question from [[MathQA]] by writing many small "
    "[[programs|program]]. Code runs each program, and looks for its value among the options. You "
    "can follow any program step by step.",
)
view = ProgramsView.read()

left, right = st.columns([3, 1], gap="medium")
with right:
    names = {key: model_names.title("programs", key) for key in catalogue.STORE.model_names()}
    model = controls.select(view, "model", "Model", names)
    glossary.caption(f"{text.literal(model)} · {drawing.about_model(model)}")
with left:
    problem = picker.pick(view)

if model == ProgramModel.NEIGHBOURS and not ProblemSplit.TRAIN.available:
    datasets.offer_download("mathqa", "This model needs its training problems.")
    st.stop()
with text.stop_on_error():
    solution = ranking.solve(problem, model)

unanswered = st.empty()
if guessing.hides(problem.key, "Work it out. Which steps would your program take?"):
    with unanswered.container(border=True):
        drawing.draw_problem(problem, reveal=False)
        drawing.credit(problem)
    st.stop()

left, right = st.columns([4, 1], border=True)
with left:
    ranking.reading(problem, solution)
with right:
    ranking.verdict(problem, solution)
drawing.flag_gold(problem)
for note in solution.notes:
    st.info(text.literal(note), icon=":material/info:")

if solution.candidates:
    st.header("Step by step", anchor=False)
    rank = ranking.program_choice(view, solution)
    ranking.steps(view, problem, solution, rank)
    st.header("All the programs", anchor=False)
    ranking.programs(view, solution, rank)

st.header("The most similar training problem", anchor=False)
if ProblemSplit.TRAIN.available:
    ranking.nearest(problem)
else:
    datasets.offer_download("mathqa", "It adds similar solved problems, and better answers.")
