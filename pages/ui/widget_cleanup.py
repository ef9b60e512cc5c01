"""What Streamlit 1.69 keeps of widgets that are gone.

It holds each one's options and callbacks for as long as the visitor stays, and through those
whatever the page had loaded, evicted models included. There is no public way to drop them, so this
reaches inside, and does nothing if a later Streamlit is built differently.
"""

from contextlib import suppress
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx


def forget_old_widgets() -> None:
    context: Any = get_script_run_ctx()
    with suppress(AttributeError), context.session_state._lock:
        state = context.session_state._state
        widgets = state._new_widget_state
        for gone in (
            widgets.widget_metadata.keys() - widgets.states.keys() - state._old_state.keys()
        ):
            del widgets.widget_metadata[gone]
