"""A step's exercise, with its hint and worked solution, and the list of a student's answers."""

from html import escape

import streamlit as st

from core.charts import palette
from core.errors import InputError
from core.lessons.exercises import EXERCISES
from core.lessons.exercises.answers import MarkedAnswer, mark_answers
from core.lessons.exercises.kinds import LessonExercise
from core.lessons.outline import Lesson, LessonStep

from .. import controls, glossary
from ..tables import table
from ..text import literal, mark, shorten, stop_on_error
from .frame import TEXT_WIDTH
from .views import LessonView, answer_parameter


def draw(view: LessonView, lesson: Lesson, step: LessonStep) -> None:
    """Draw a step's exercise. The answer is kept in the address."""
    with stop_on_error():
        exercise = EXERCISES[lesson.key][step.key]()
    # Each step has widgets of its own, so that its hint and solution are closed when it opens.
    key = f"{lesson.key}.{step.key}"
    with st.container(border=True, width=TEXT_WIDTH):
        st.subheader("Your turn", anchor=False)
        glossary.markdown(exercise.question)
        answer = _answer(view, exercise, answer_parameter(lesson.key, step.key))
        if answer:
            _feedback(exercise, answer)
        with st.expander("Hint", key=f"hint.{key}"):
            glossary.markdown(exercise.hint)
        with st.expander("Worked solution", key=f"solution.{key}"):
            glossary.markdown(exercise.solution)


def all_answers(view: LessonView, lesson: Lesson, step: LessonStep) -> None:
    """The answers to the whole lesson, once there is one. The last step shows them open."""
    given = {key: view.value(answer_parameter(lesson.key, key)) or "" for key in lesson.steps}
    if not any(given.values()):
        return
    with stop_on_error():
        marked = mark_answers(lesson, given)
    right = sum(each.is_right for each in marked)
    title = f"Your answers: {right} of {len(marked)} right"
    is_last = step is marked[-1].step
    with st.expander(title, expanded=is_last, icon=":material/checklist:", width=TEXT_WIDTH):
        rows = [
            [f"{number} · {escape(each.step.name)}", escape(shorten(each.answer)), _verdict(each)]
            for number, each in enumerate(marked, start=1)
        ]
        table(["Step", "Your answer", ""], rows, text={0, 1})
        st.caption(
            "The address of this page holds these answers. Save it to go on later, or send it to "
            "your teacher."
        )


def _verdict(marked: MarkedAnswer) -> str:
    if not marked.answer:
        return "to\u00a0do"
    if marked.is_right:
        return mark("✓\u00a0right", palette.RIGHT)
    return mark("✗\u00a0wrong", palette.WRONG)


def _answer(view: LessonView, exercise: LessonExercise, name: str) -> str | None:
    choices = exercise.choices
    if choices is None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = controls.text(view, name, "Your answer")
            controls.button(view, "Check")
        return typed.strip()
    chosen = view.pick(name, [None, *choices])
    st.radio(
        "Your answer",
        list(choices),
        None,
        format_func=lambda letter: literal(choices[letter]),
        label_visibility="collapsed",
        **view.bind(name, chosen),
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
