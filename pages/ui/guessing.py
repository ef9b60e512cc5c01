"""The "Guess first" switch, which keeps each answer back until it is asked for.

The switch is in the address of every page. What has been revealed is not, so that a link which a
teacher passes on gives nothing away.
"""

from collections import deque
from collections.abc import Hashable

import streamlit as st

PARAMETER = "guess"
_REVEALED = "guessing.revealed"


def switch() -> None:
    """Draw the switch. Streamlit carries a bound widget of the sidebar from page to page."""
    st.sidebar.toggle(
        "Guess first",
        key=PARAMETER,
        bind="query-params",
        persist_state="session",
        on_change=_revealed().clear,
        help="For teaching: each answer stays hidden until you reveal it. Links keep this setting.",
    )


def is_on() -> bool:
    """Whether answers are to be guessed."""
    return bool(st.session_state.get(PARAMETER))


def is_hidden(case: Hashable) -> bool:
    """Whether the answer to `case` is still to be guessed."""
    return is_on() and hash(case) not in _revealed()


def hides(case: Hashable, prompt: str = "What do you think the answer is?") -> bool:
    """Whether the answer to `case` is still hidden. If it is, draw the button that reveals it."""
    if not is_hidden(case):
        return False
    mark = hash(case)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/visibility_off: **Guess first.** {prompt}")
        st.button(
            "Reveal", key=f"reveal.{mark}", type="primary", on_click=_revealed().append, args=[mark]
        )
    return True


def _revealed() -> deque[int]:
    revealed: deque[int] = st.session_state.setdefault(_REVEALED, deque(maxlen=200))
    return revealed
