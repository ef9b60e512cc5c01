"""State in the page's address, for where `bind="query-params"` does not do.

A bound widget puts its whole label in the address, and a chart's selection cannot be bound at all.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from .text import literal

T = TypeVar("T")


def put(**parameters: object) -> None:
    """Change the address. None removes a parameter, and a list repeats it."""
    for name, value in parameters.items():
        wanted = [str(each) for each in (value if isinstance(value, list | tuple) else [value])]
        if value is None or not wanted:
            st.query_params.pop(name, None)
        elif st.query_params.get_all(name) != wanted:
            st.query_params[name] = wanted


def get(name: str, options: Sequence[T], default: T | None = None) -> T:
    """The option that the address names. If it names none, `default` or else the first.

    A value that is not among the options is dropped from the address, with a warning.
    """
    asked = st.query_params.get(name)
    for option in options if asked is not None else ():
        if str(option) == asked:
            return option
    if asked is not None:
        put(**{name: None})
        st.warning(
            f"The link asks for {literal(f'{name} “{asked[:60]}”')}, which is not here. "
            "The default is shown instead.",
            icon=":material/link_off:",
        )
    return options[0] if default is None else default


def select(
    label: str,
    options: Sequence[T],
    describe: Callable[[T], str] = str,
    *,
    name: str,
    default: T | None = None,
    resets: Sequence[str] = (),
    help: str | None = None,
    width: int | None = None,
) -> T:
    """A select box whose option is the parameter `name`. A change drops those in `resets`."""
    value = get(name, options, default)
    labels = [describe(option) for option in options]
    key = f"{name}.{value}.{hash(tuple(labels))}"  # a new widget whenever the address moves it

    def remember() -> None:
        put(**{name: options[st.session_state[key]]}, **dict.fromkeys(resets))

    st.selectbox(
        label,
        range(len(options)),
        options.index(value),
        labels.__getitem__,
        key=key,
        on_change=remember,
        help=help,
        width=width or "stretch",
    )
    return value
