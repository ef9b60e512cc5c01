"""The switches, working and score of each step of the MathQA lesson."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import model_names
from core.lessons import examples
from core.lessons import mathqa as lesson
from core.lessons.records import LessonScore
from core.programs import parse
from core.programs.arithmetic import show
from core.programs.datasets.problems import MathQAProblem
from core.programs.executor import trace
from core.programs.operations import Category
from core.programs.options import OptionMatch, nearest
from core.programs.solution import ProgramModel, ProgramVerdict
from core.programs.solver import Solver
from core.programs.text import read
from core.serving import typed_text

from .. import controls, text
from ..programs.drawing import draw_problem, draw_steps
from ..tables import table
from . import drawing
from .views import LessonView

TEST = f"[[Accuracy]] on [[MathQA]]'s test set. A random guess gets {lesson.CHANCE:.0%}."
PROBLEM_CHARACTERS = 500
SHOWN_PROGRAMS = 5


def programs(view: LessonView, score: DeltaGenerator) -> None:
    """An example with its gold program."""
    problem = _example(view)
    draw_problem(problem)
    assert problem.gold is not None
    draw_steps(problem.gold)
    found = [
        LessonScore(each.title(), lesson.sound_gold_programs(each), each is problem.category)
        for each in Category
    ]
    about = "The share of the test set's gold programs that come within 1% of their own answer."
    drawing.scores(score, found, about)


def executor(view: LessonView, score: DeltaGenerator) -> None:
    """A program to edit, and the option that its value leads to."""
    found = [
        LessonScore("With the options", lesson.accuracy(ProgramModel.SEQ2PROG), is_chosen=True),
        LessonScore("Without them", lesson.without_options(ProgramModel.SEQ2PROG)),
    ]
    drawing.scores(score, found, "The test [[accuracy]] of Seq2prog, the next step's model.")

    problem = lesson.problems()[examples.FAULTY_PROBLEM]
    draw_problem(problem)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = controls.text(
            view, "text", "Program", examples.FAULTY_PROGRAM, limit=typed_text.EQUATION
        )
        controls.button(view, "Run")
    working = trace(parse(typed), problem.reading.numbers)
    draw_steps(working)
    match = None if working.value is None else nearest(working.value, problem.options)
    if match is None or not match.close:
        st.markdown(":red[**✗ No option**] matches this program.")
    else:
        remark = f"It matches option {text.literal(_option(match))}."
        drawing.verdict(problem.is_answer(match), remark)


def seq2prog(view: LessonView, score: DeltaGenerator) -> None:
    """The network's programs for an example, with few beams or many."""
    problem = _example(view)
    widths = {name: str(width) for name, width in lesson.BEAMS.items()}
    beams = controls.segments(view, "beams", "Programs to try", widths)
    draw_problem(problem)
    with st.spinner("Writing and running programs…"):
        solution = lesson.first_programs(problem, lesson.BEAMS[beams])
        by_beams = lesson.by_beams(ProgramModel.SEQ2PROG)
    rows = []
    for rank, candidate in enumerate(solution.candidates):
        is_chosen = candidate.verdict is ProgramVerdict.CHOSEN
        if rank < SHOWN_PROGRAMS or is_chosen:
            value = "fails" if candidate.value is None else show(candidate.value)
            match = candidate.match
            option = escape(_option(match)) if match and match.close else "none"
            steps = "<br>".join(escape(str(step)) for step in candidate.program.steps)
            rows.append([str(rank + 1), steps, value, f"<b>{option}</b>" if is_chosen else option])
    table(["", "Program", "Value", "Matching option"], rows)
    verb = "has no match, and guesses" if solution.guess else "answers"
    drawing.verdict(solution.solves(problem), f"The solver {verb} {text.literal(solution.answer)}.")
    found = [
        LessonScore(text.counted(lesson.BEAMS[name], "program"), accuracy, name == beams)
        for name, accuracy in by_beams.items()
    ]
    drawing.scores(score, found, f"{TEST} We take the first programs of a search with 100 beams.")


def categories(view: LessonView, score: DeltaGenerator) -> None:
    """The phrases that decide a problem's category."""
    found = Solver().extractor.categorise(read(_problem_box(view)))
    rows = [
        [category.title(), str(len(phrases)), escape(", ".join(f"“{each}”" for each in phrases))]
        for category, phrases in found.hits.items()
    ]
    if rows:
        table(["Category", "Count", "Typical phrases (N is any number)"], rows, text={0, 2})
    st.markdown(f"The category is **{found.category}**.")
    bars = []
    for label, category in ((f"{found.category} problems", found.category), ("all", lesson.ALL)):
        for model in (ProgramModel.SEQ2PROG, ProgramModel.SEQ2PROG_CAT):
            is_chosen = model is ProgramModel.SEQ2PROG_CAT and category is found.category
            accuracy = lesson.accuracy(model, "category", category)
            title = model_names.title("programs", model)
            bars.append(LessonScore(f"{title}: {label}", accuracy, is_chosen))
    drawing.scores(score, bars, TEST)


def neighbours(view: LessonView, score: DeltaGenerator) -> None:
    """Copying from the built-in examples, and the scores on seen and on new wordings."""
    typed = _problem_box(view)
    wordings = {lesson.ALL: "All problems", "seen": "Seen wordings", "new": "New wordings"}
    wording = controls.segments(view, "wording", "Score the models on", wordings)
    about = (
        f"{TEST} {lesson.seen_wordings().value:.0%} of its problems have a wording that is in the "
        "training set."
    )
    drawing.scores(score, lesson.ladder(wording, ProgramModel.NEIGHBOURS), about)

    neighbour, working = lesson.copied(read(typed))
    st.caption(f"The nearest of our few examples, with similarity {neighbour.similarity:.2f}:")
    text.show(neighbour.problem.text)
    st.caption("Its program, run on your numbers:")
    draw_steps(working)


STEPS = {
    "programs": programs,
    "executor": executor,
    "seq2prog": seq2prog,
    "categories": categories,
    "neighbours": neighbours,
}


def _example(view: LessonView) -> MathQAProblem:
    problems = lesson.problems()
    titles = {name: text.shorten(problem.text, 70) for name, problem in problems.items()}
    return problems[controls.select(view, "example", "Problem", titles)]


def _problem_box(view: LessonView) -> str:
    default = examples.COPIED_PROBLEM
    typed = controls.text(view, "text", "Problem", default, limit=PROBLEM_CHARACTERS, height=80)
    controls.button(view, "Use this problem")
    return typed


def _option(match: OptionMatch) -> str:
    return f"{match.option.letter}) {match.option.text}"
