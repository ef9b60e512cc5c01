"""What stands around every step: the list of steps, its two panels, and the ways onward."""

from collections.abc import Callable
from dataclasses import fields
from urllib.parse import urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import ShowWorkError
from core.lessons import outline
from core.lessons.outline import Lesson, LessonStep
from core.practice.contests import CONTESTS

from .. import controls, guessing, navigation
from ..text import show_error
from .views import LessonView

TEXT_WIDTH = 820

Experiment = Callable[[LessonView, DeltaGenerator], None]
"""Draws a step's switches and working. It draws the score into the container that it is given."""


def step_choice(view: LessonView, lesson: Lesson) -> LessonStep:
    """A button for each step of a lesson. Returns the open step."""
    names = {
        key: f"{number} · {step.name}"
        for number, (key, step) in enumerate(lesson.steps.items(), start=1)
    }
    chosen = view.pick("step", names)
    st.pills(
        "Step",
        list(names),
        format_func=names.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **view.bind("step", chosen, key=f"step.{lesson.key}"),
    )
    return lesson.steps[chosen]


def start_at_the_top(lesson: Lesson, step: LessonStep) -> None:
    """Scroll up when another step opens. The script runs again only when its text changes."""
    scroll = "document.querySelector('[data-testid=stMain]').scrollTo(0, 0)"
    st.html(f"<script>{scroll} // {lesson.key}: {step.key}</script>", unsafe_allow_javascript=True)


def experiment(view: LessonView, step: LessonStep, draw: Experiment) -> None:
    """A step's two panels. A mistake in what was typed leaves the rest of the page as it is."""
    working, score = st.columns([3, 2], border=True)
    with working:
        st.markdown(f":material/tune: **Try it.** {step.task}")
        try:
            draw(view, score)
        except ShowWorkError as error:
            show_error(error)


def onward(view: LessonView, lesson: Lesson, step: LessonStep) -> None:
    """Links to the steps before and after. The last step leads to the next lesson."""
    keys = list(lesson.steps)
    place = keys.index(step.key)
    with st.container(horizontal=True, vertical_alignment="center"):
        if place > 0:
            back = {"step": keys[place - 1]}
            controls.button(view, "Back", back, icon=":material/arrow_back:", key="lesson.back")
        forward = {"type": "primary", "icon": ":material/arrow_forward:", "key": "lesson.next"}
        later = outline.LESSONS[outline.LESSONS.index(lesson.key) + 1 :]
        if place + 1 < len(keys):
            following = lesson.steps[keys[place + 1]]
            controls.button(view, f"Next: {following.name}", {"step": following.key}, **forward)
        elif later:
            title = outline.lesson(later[0]).title
            controls.button(view, f"Next lesson: {title}", {"lesson": later[0]}, **forward)
        st.caption(f"Step {place + 1} of {len(keys)}", width="content")
    if step.key == keys[-1] and lesson.key in CONTESTS:
        navigation.link("practice", "Now use it: enter the practice contest", contest=lesson.key)
    elif step.key == keys[-1]:
        navigation.link("practice", "That is the end of this lesson. Try a practice contest")


def further(view: LessonView, step: LessonStep) -> None:
    """The page and the source file behind a step."""
    st.divider()
    navigation.link(step.link.page, step.link.label, **step.link.query)
    if view.answers:
        st.caption("To return from another page with your answers, use your browser's Back button.")
    with st.expander(f"Read the code: `{step.source}`", icon=":material/code:"):
        st.code(step.code, line_numbers=True, height=480)


def homework(view: LessonView, lesson: Lesson, step: LessonStep) -> None:
    """Links for a teacher to pass on."""
    with st.container(border=True, width=TEXT_WIDTH):
        links = {
            "The whole lesson:": {"lesson": lesson.key},
            "This step, with your switches:": _step_query(view, lesson, step),
        }
        for label, query in links.items():
            st.markdown(label)
            address = f"{st.context.url or '/lessons'}?{urlencode(query)}"
            st.code(address, language=None, wrap_lines=True)
        st.markdown(
            "Neither link has your answers. Ask each student to send you the address of their page "
            "when they finish. Open it, and **Your answers** lists what they answered, marked."
        )


def _step_query(view: LessonView, lesson: Lesson, step: LessonStep) -> dict[str, str]:
    """The parameters of the address, without the answers and the box of homework links."""
    private = ("answers", "homework")
    names = [each.name for each in fields(view) if each.name not in private] + [guessing.PARAMETER]
    switches = {name: st.query_params[name] for name in names if name in st.query_params}
    return switches | {"lesson": lesson.key, "step": step.key}
