"""Choosing a MathQA problem: one of a set, or a typed one."""

from collections.abc import Sequence

import streamlit as st

from core.programs import options
from core.programs.datasets import lookup, sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit, containing
from core.programs.text import MAX_CHARACTERS

from .. import controls, datasets, text
from ..address import Changes, warn
from .views import ProblemView

SAMPLE = "A florist buys a van for $6,400 and later sells it for $7,200. What is her gain percent?"
LISTED = 50  # problems in the select box, which is sent whole at every redraw
_OFFERED = (
    ProblemSplit.EXAMPLES,
    sets.TYPED,
    ProblemSplit.DEV,
    ProblemSplit.TEST,
    ProblemSplit.CHALLENGE,
    ProblemSplit.AQUA_TEST,
)


def pick(view: ProblemView) -> MathQAProblem:
    """Draw the choice of a problem, and return it. If it is not here, the page ends."""
    wanted = view.problem or ProblemSplit.EXAMPLES.value
    with text.stop_on_error():
        source = lookup.set_named(wanted)
    _set_choice(view, source)
    if source is None:
        _say_missing(wanted, "A set that someone uploads is theirs alone. Choose another above.")
        st.stop()
    if source == sets.TYPED:
        return _typed(view)
    needed = sets.STORE.download(source)
    if needed and not ProblemSplit(source).available:
        datasets.offer_download(needed, "The examples and your own problems work without it.")
        st.stop()
    with text.stop_on_error():
        problems = sets.problems(source)
    problem = next((each for each in problems if wanted in (each.id, source)), None)
    _browse(view, problems, problem)
    if problem is None:
        _say_missing(wanted, "Choose another above.")
        st.stop()
    return problem


def _set_choice(view: ProblemView, source: str | None) -> None:
    def changes(name: str | None) -> Changes:
        return {"problem": name and lookup.opening(name), "find": None}

    names = [str(name) for name in (*_OFFERED, *sets.STORE.own_names(), source) if name]
    titles = {
        name: "Type your own" if name == sets.TYPED else text.literal(sets.STORE.title(name))
        for name in names
    }
    st.segmented_control(
        "Problem",
        titles,
        format_func=titles.__getitem__,
        required=source is not None,
        wrap=True,
        **view.bind("problem", source, key=f"source.{len(titles)}", changes=changes),
    )


def _browse(
    view: ProblemView, problems: Sequence[MathQAProblem], current: MathQAProblem | None
) -> None:
    """A search box, the problems around the current one, and a step either way."""

    def search(words: str) -> Changes:
        found = containing(problems, words)
        if words and found:
            return {"find": words, "problem": found[0].id}
        return {"find": words or None}

    with st.container(horizontal=True, vertical_alignment="center"):
        words = controls.text(
            view,
            "find",
            "Search by words, or by a problem's number: #12",
            changes=search,
            placeholder=f"Search {len(problems):,} problems",
            icon=":material/search:",
            label_visibility="collapsed",
            width=230,
        )
        found = containing(problems, words)
        ids = [problem.id for problem in found]
        place = ids.index(current.id) if current and current.id in ids else None
        start = max(0, min((place or 0) - LISTED // 5, len(found) - LISTED))
        labels = {
            problem.id: f"{problem.id.rpartition('-')[2]} · {problem.text[:150]}"
            for problem in found[start : start + LISTED]
        }
        st.selectbox(
            "Problem of the set",
            labels,
            format_func=labels.__getitem__,
            placeholder="Choose a problem" if found else "No problem has those words",
            label_visibility="collapsed",
            **view.bind(
                "problem",
                None if place is None else ids[place],
                key=f"problem.{hash(tuple(labels.values()))}",
                changes=lambda id: {"problem": id or ids[0]},
            ),
        )
        controls.previous_and_next(view, "problem", ids, place)
    if words:
        st.caption(f"Found in {len(found):,} of {len(problems):,}. Type #12 for problem 12.")


def _say_missing(wanted: str, advice: str) -> None:
    warn(f"The link asks for the problem “{wanted[:80]}”, which is not here. {advice}")


def _typed(view: ProblemView) -> MathQAProblem:
    label = "Your problem, in ordinary English"
    words = controls.text(view, "text", label, SAMPLE, limit=MAX_CHARACTERS, height=100)
    written_options = controls.text(
        view,
        "options",
        "Options, if it has any",
        limit=options.MAX_CHARACTERS,
        placeholder="a) 10%, b) 12.5%, c) 15%   or   10; 12.5; 15",
    )
    return MathQAProblem(words, written_options, id=sets.TYPED)
