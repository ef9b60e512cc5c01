"""State in the page's address, for where `bind="query-params"` does not do.

A bound widget puts its whole label in the address, and a chart's selection cannot be bound at all.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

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


def following(name: str, value: object, resets: Collection[str] = ()) -> dict[str, Any]:
    """The arguments that make any widget show `value`, and put each change in the parameter `name`.

    A change also drops the parameters in `resets`.
    """
    return _following(f"address.{name}", value, lambda new: {**dict.fromkeys(resets), name: new})


def select(
    label: str,
    options: Sequence[T],
    describe: Callable[[T], str] = str,
    *,
    name: str,
    default: T | None = None,
    resets: Collection[str] = (),
    help: str | None = None,
    width: int | None = None,
) -> T:
    """A select box whose option is the parameter `name`."""
    value = get(name, options, default)
    labels = [describe(option) for option in options]
    follows = _following(
        f"address.{name}.{hash(tuple(labels))}",  # a browser knows an option by its label
        options.index(value),
        lambda place: {**dict.fromkeys(resets), name: options[place]},
    )
    st.selectbox(
        label,
        range(len(options)),
        format_func=labels.__getitem__,
        help=help,
        width=width or "stretch",
        **follows,
    )
    return value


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
    value = value or get(name, list(options))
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


def _following(key: str, shown: object, change: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    """The address alone holds the state: the widget is set from it on every run."""
    st.session_state[key] = shown
    return {"key": key, "on_change": lambda: put(**change(st.session_state[key]))}
