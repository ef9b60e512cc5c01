"""Widgets that follow the address, for where the options or the default depend on the model."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from . import address
from .text import literal


def buttons(
    label: str,
    options: Mapping[str, str],
    value: str | None = None,
    *,
    name: str,
    resets: Collection[str] = (),
    help: str | None = None,
) -> str:
    """A row of buttons, from what the address holds to a plain label. `value` overrides that."""
    value = value or address.get(name, list(options))
    st.segmented_control(
        label,
        list(options),
        format_func=lambda option: literal(options[option]),
        required=True,
        help=help,
        **following(name, value, resets),
    )
    return value


def text(label: str, default: str, *, name: str, resets: Collection[str] = (), **style: Any) -> str:
    """A text box. With a `height` it takes several lines."""
    value = st.query_params.get(name, default)
    box = st.text_area if "height" in style else st.text_input
    box(label, **following(name, value, resets), **style)
    return value


def following(name: str, value: object, resets: Collection[str] = ()) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and put each change in the address."""
    key = f"following.{name}"
    st.session_state[key] = value

    def remember() -> None:
        address.put(**{name: st.session_state[key]}, **dict.fromkeys(resets))

    return {"key": key, "on_change": remember}
