"""Lessons: from a task's first baseline to its final score, one idea at a time."""

import streamlit as st

from core.lessons import outline
from pages.ui import controls, glossary, guessing, navigation
from pages.ui.lessons import exercise, frame, mathqa, nahuatl, word_problems
from pages.ui.lessons.views import LessonView

navigation.open_page("Lessons")
view = LessonView.read()

EXPERIMENTS = {
    "word-problems": word_problems.STEPS,
    "nahuatl": nahuatl.STEPS,
    "mathqa": mathqa.STEPS,
}

titles = {key: outline.lesson(key).title for key in outline.LESSONS}
with st.container(horizontal=True, vertical_alignment="center"):
    chosen = controls.segments(view, "lesson", "Lesson", titles, label_visibility="collapsed")
    st.caption("Each step has one idea, something to change, and the score that results.")
    is_homework = controls.toggle(view, "homework", "Set as homework")
lesson = outline.lesson(chosen)
step = frame.step_choice(view, lesson)
frame.start_at_the_top(lesson, step)
if is_homework:
    frame.homework(view, lesson, step)

st.header(step.title, anchor=False)
glossary.markdown(step.idea, width=frame.TEXT_WIDTH)

if not guessing.hides((lesson.key, step.key), "What will this idea do to the score?"):
    frame.experiment(view, step, EXPERIMENTS[lesson.key][step.key])
    glossary.markdown(f":material/lightbulb: **Remember.** {step.takeaway}", width=frame.TEXT_WIDTH)
    exercise.draw(view, lesson, step)

frame.onward(view, lesson, step)
exercise.all_answers(view, lesson, step)
frame.further(view, step)
