"""The "Guess first" switch, which keeps each answer back until it is asked for."""

from collections import deque
from collections.abc import Hashable

import streamlit as st

_SWITCH = "guess"
_REVEALED = "guessing.revealed"


def switch() -> None:
    st.sidebar.toggle(
        "Guess first",
        key=_SWITCH,
        bind="query-params",
        persist_state="session",
        on_change=_revealed().clear,
        help="For teaching: each answer stays hidden until you reveal it. Links keep this setting.",
    )


def is_on() -> bool:
    return bool(st.session_state.get(_SWITCH))


def hides(case: Hashable, prompt: str = "What do you think the answer is?") -> bool:
    """Whether the answer to `case` is still hidden. If it is, draw the button that reveals it."""
    mark = hash(case)
    if not is_on() or mark in _revealed():
        return False
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/visibility_off: **Guess first.** {prompt}")
        st.button(
            "Reveal", key=f"reveal.{mark}", type="primary", on_click=_revealed().append, args=[mark]
        )
    return True


def _revealed() -> deque[int]:
    revealed: deque[int] = st.session_state.setdefault(_REVEALED, deque(maxlen=200))
    return revealed
