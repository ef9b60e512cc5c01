"""Choosing a MathQA problem. The address holds it: `problem=dev-17`, or `problem=typed&text=…`."""

from collections.abc import Sequence

import streamlit as st

from core.programs.datasets import sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit, containing

from .. import datasets, text
from .. import old_address as address

SAMPLE = "A florist buys a van for $6,400 and later sells it for $7,200. What is her gain percent?"
LISTED = 50  # a select box is sent whole at every rerun
_OFFERED = (
    ProblemSplit.EXAMPLES,
    sets.TYPED,
    ProblemSplit.DEV,
    ProblemSplit.TEST,
    ProblemSplit.CHALLENGE,
    ProblemSplit.AQUA_TEST,
)
_OF_A_PROBLEM = ("rank", "steps", "category", "answer")


def move(**parameters: object) -> None:
    """Change the address, and drop from it what belonged to the problem that is left."""
    address.put(**dict.fromkeys(_OF_A_PROBLEM), **parameters)


def pick() -> MathQAProblem:
    wanted = st.query_params.get("problem") or ProblemSplit.EXAMPLES
    own = sets.STORE.own_names()
    known = [*ProblemSplit, sets.TYPED, *own]
    source = next((s for s in (sets.name_of(wanted), wanted) if s in known), None)
    offered = [str(name) for name in dict.fromkeys([*_OFFERED, *own, source]) if name]
    st.session_state["mathqa.source"] = source and str(source)
    st.segmented_control(
        "Problem",
        offered,
        format_func=lambda s: (
            "Type your own" if s == sets.TYPED else text.literal(sets.STORE.title(s))
        ),
        required=source is not None,
        key="mathqa.source",
        wrap=True,
        on_change=lambda: move(
            problem=st.session_state["mathqa.source"], text=None, options=None, find=None
        ),
    )
    if source is None:
        _say_missing(wanted, "A set that someone uploads is theirs alone. Choose another above.")
        st.stop()
    if source == sets.TYPED:
        return _typed()
    if (needed := sets.STORE.download(source)) and not ProblemSplit(source).available:
        datasets.offer_download(needed, "The examples and your own problems work without it.")
        st.stop()
    with text.stop_on_error():
        problems = sets.problems(source)
    problem = next((p for p in problems if wanted in (p.id, source)), None)
    browse(problems, problem)
    if problem is None:
        _say_missing(wanted, "Choose another above.")
        st.stop()
    return problem


def browse(problems: Sequence[MathQAProblem], current: MathQAProblem | None) -> None:
    """A search box, the problems around the current one, and a step either way."""

    def search() -> None:
        words = st.session_state["mathqa.find"]
        address.put(find=words or None)
        if (first := next(iter(containing(problems, words)), None)) and words:
            move(problem=first.id)

    words = st.session_state["mathqa.find"] = st.query_params.get("find", "")
    found = containing(problems, words)
    ids = [problem.id for problem in found]
    place = ids.index(current.id) if current and current.id in ids else None
    start = max(0, min((place or 0) - LISTED // 5, len(found) - LISTED))
    listed = {problem.id: problem for problem in found[start : start + LISTED]}
    key = f"mathqa.problem.{current and current.id}.{hash(words)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Search by words, or by a problem's number: #12",
            placeholder=f"Search {len(problems):,} problems",
            key="mathqa.find",
            on_change=search,
            icon=":material/search:",
            label_visibility="collapsed",
            width=230,
        )
        st.selectbox(
            "Problem of the set",
            listed,
            None if place is None else place - start,
            lambda id: f"{id.rpartition('-')[2]} · {listed[id].text[:150]}",
            placeholder="Choose a problem" if found else "No problem has those words",
            key=key,
            on_change=lambda: move(problem=st.session_state[key] or ids[0]),
            label_visibility="collapsed",
        )
        for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            there = ids[place + step] if place is not None and 0 <= place + step < len(ids) else ""
            st.button(
                label,
                icon=f":material/{icon}:",
                disabled=not there,
                on_click=move,
                kwargs={"problem": there},
                type="tertiary",
            )
    if words:
        st.caption(f"Found in {len(found):,} of {len(problems):,}. Type #12 for problem 12.")


def _say_missing(wanted: str, advice: str) -> None:
    asked = text.literal(f"“{wanted[:80]}”")
    st.warning(
        f"The link asks for the problem {asked}, which is not here. {advice}",
        icon=":material/link_off:",
    )


def _typed() -> MathQAProblem:
    def keep() -> None:
        state = st.session_state
        move(text=state["mathqa.text"], options=state["mathqa.options"] or None)

    typed = st.session_state["mathqa.text"] = st.query_params.get("text", SAMPLE)
    options = st.session_state["mathqa.options"] = st.query_params.get("options", "")
    st.text_area("Your problem, in ordinary English", key="mathqa.text", on_change=keep)
    st.text_input(
        "Options, if it has any",
        placeholder="a) 10%, b) 12.5%, c) 15%   or   10; 12.5; 15",
        key="mathqa.options",
        on_change=keep,
    )
    return MathQAProblem(typed, options, id=sets.TYPED)
