"""A step's exercise: the question, the check of an answer, a hint and a worked solution."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.lessons.exercises.kinds import LessonExercise

from .. import controls, glossary
from ..text import literal, stop_on_error
from .frame import TEXT_WIDTH
from .views import LessonView


def draw(view: LessonView, make: Callable[[], LessonExercise]) -> None:
    """Draw the exercise that `make` returns. The answer is kept in the address."""
    with stop_on_error():
        exercise = make()
    with st.container(border=True, width=TEXT_WIDTH):
        st.subheader("Your turn", anchor=False)
        glossary.markdown(exercise.question)
        answer = _answer(view, exercise)
        if answer:
            _feedback(exercise, answer)
        # The key makes each step's own expanders, so that they are closed when it opens.
        key = f"{view.lesson}.{view.step}"
        with st.expander("Hint", key=f"hint.{key}"):
            glossary.markdown(exercise.hint)
        with st.expander("Worked solution", key=f"solution.{key}"):
            glossary.markdown(exercise.solution)


def _answer(view: LessonView, exercise: LessonExercise) -> str | None:
    choices = exercise.choices
    if choices is None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = controls.text(view, "answer", "Your answer")
            controls.button(view, "Check")
        return typed.strip()
    chosen = view.pick("answer", [None, *choices])
    st.radio(
        "Your answer",
        list(choices),
        None,
        format_func=lambda letter: literal(choices[letter]),
        label_visibility="collapsed",
        **view.bind("answer", chosen, key=f"answer.{view.lesson}.{view.step}"),
    )
    return chosen


def _feedback(exercise: LessonExercise, answer: str) -> None:
    try:
        feedback = exercise.check(answer)
    except InputError as error:
        st.warning(literal(str(error)), icon=":material/help:")
        return
    remark = literal(feedback.remark)
    if feedback.is_right:
        st.success(f"**Right!** {remark}", icon=":material/check:")
    else:
        st.error(
            f"**Not yet.** {remark or 'Open the hint, and try again.'}", icon=":material/close:"
        )
