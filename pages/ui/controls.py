"""Controls for the fields of a view. Each draws a widget and returns the value that is in force.

They take the view, the name of a field and a label. Further keywords go to Streamlit's widget.
Options are a list of values, or a mapping from each value to the plain text that is shown for it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.serving import typed_text

from .address import Changes, View
from .text import literal, model_name, stop_on_error

T = TypeVar("T")
Translate = Callable[[Any], Changes] | None
"""Turns a control's new value into changes, where it changes more than its own field."""


def select(
    view: View,
    name: str,
    label: str,
    options: Collection[T],
    default: T | None = None,
    *,
    changes: Translate = None,
    **style: Any,
) -> T:
    """A select box. Where the view asks for no option it shows `default`, or else the first."""
    chosen, labels = view.pick(name, options, default), _labels(options)
    bound = view.bind(name, chosen, key=_key(name, labels), changes=changes)
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **bound, **style)
    return chosen


def select_or_none(
    view: View, name: str, label: str, options: Collection[T], **style: Any
) -> T | None:
    """A select box that can be left empty."""
    chosen, labels = view.pick(name, [None, *options]), _labels(options)
    bound = view.bind(name, chosen, key=_key(name, labels))
    st.selectbox(label, list(labels), None, format_func=labels.__getitem__, **bound, **style)
    return chosen


def segments(
    view: View,
    name: str,
    label: str,
    options: Collection[T],
    default: T | None = None,
    *,
    changes: Translate = None,
    **style: Any,
) -> T:
    """A row of buttons, of which one is pressed. On a narrow screen it takes several lines."""
    chosen, labels = view.pick(name, options, default), _labels(options)
    style.setdefault("format_func", lambda option: literal(labels[option]))
    st.segmented_control(
        label,
        list(labels),
        required=True,
        wrap=True,
        **view.bind(name, chosen, key=_key(name, labels), changes=changes),
        **style,
    )
    return chosen


def model_segments(
    view: View,
    name: str,
    subject: str,
    keys: Sequence[str],
    default: str | None = None,
    **style: Any,
) -> str:
    """A row of buttons for some of a subject's models, by their readable names. Returns a key."""
    label = partial(model_name, subject)
    return segments(view, name, "Model", keys, default, format_func=label, **style)


def tabs(
    view: View, name: str, titles: Sequence[str], default: str | None = None
) -> tuple[str, DeltaGenerator]:
    """A row of tabs. Returns the title of the open one, and its container.

    `default` is a tab that the rest of the address calls for. It stays open after the next change.
    """
    titles = [str(title) for title in titles]
    chosen = view.pick(name, titles, default)
    if chosen != titles[0]:
        view.assume(**{name: chosen})
    chosen = str(chosen)
    containers = st.tabs(titles, default=chosen, **view.bind(name, chosen))
    return chosen, containers[titles.index(chosen)]


def slider(
    view: View, name: str, label: str, values: range, default: int | None = None, **style: Any
) -> int:
    """A slider over a range of whole numbers."""
    chosen = view.pick(name, values, default)
    if len(values) > 1:
        bound = view.bind(name, chosen, key=f"{name}.{values}")
        st.slider(label, values[0], values[-1], **bound, **style)
    return chosen


def toggle(view: View, name: str, label: str, **style: Any) -> bool:
    """A switch, which is off unless the view says otherwise."""
    is_on = bool(view.value(name))
    bound = view.bind(name, is_on, changes=lambda new: {name: new or None})
    st.toggle(label, wrap=True, **bound, **style)
    return is_on


def text(
    view: View,
    name: str,
    label: str,
    default: str = "",
    *,
    limit: int = typed_text.LINE,
    changes: Translate = None,
    **style: Any,
) -> str:
    """A text box, of several lines if it has a `height`. It takes up to `limit` characters."""
    shown = view.value(name)
    if shown is None:
        shown = default

    def typed(new: str) -> Changes:
        if changes and len(new) <= limit:
            return changes(new)
        return {name: None if new == default else new}

    text_box(label, limit, **view.bind(name, shown, changes=typed), **style)
    return require_length(shown, limit)


def text_box(label: str, limit: int, *, help: str = "", **style: Any) -> str:
    """A text box that states its limit. Pass what it returns to `require_length`.

    Streamlit's own `max_chars` is not used, because it drops pasted text without a word.
    """
    box = st.text_area if "height" in style else st.text_input
    return box(label, help=f"{help} Up to {limit:,} characters.".strip(), **style) or ""


def require_length(typed: str, limit: int) -> str:
    """Return `typed`, or end the page with a message if it has more than `limit` characters."""
    with stop_on_error():
        typed_text.check(typed, limit)
    return typed


def button(view: View, label: str, changes: Changes | None = None, **style: Any) -> bool:
    """A button that changes the view. Without `changes`, it only sends what was just typed."""

    def change_view() -> None:
        view.update(**(changes or {}))

    return st.button(label, on_click=change_view, wrap=True, **style)


def previous_and_next(view: View, name: str, values: Sequence[object], place: int | None) -> None:
    """Two buttons that step the field `name` through `values`. It is at `place`, if among them."""
    for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        target = (-1 if place is None else place) + step
        exists = 0 <= target < len(values)
        changes = {name: values[target]} if exists else {}
        style = {"icon": f":material/{icon}:", "type": "tertiary", "disabled": not exists}
        button(view, label, changes, key=f"{name}.{label}", **style)


def _labels(options: Collection[T]) -> Mapping[T, str]:
    return options if isinstance(options, Mapping) else {each: str(each) for each in options}


def _key(name: str, labels: Mapping[Any, str]) -> str:
    """A browser knows an option by its label, so other labels make another widget."""
    return f"{name}.{hash(tuple(labels.values()))}"
