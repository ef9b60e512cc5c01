"""The weights of a model's signals: a slider for each, and one parameter for them all."""

from collections.abc import Sequence

import streamlit as st

from core.errors import InputError
from core.inspection.settings import WeightsSetting

from . import controls
from .address import Changes, View


def in_force(view: View, setting: WeightsSetting) -> tuple[float, ...]:
    """The weights that the view asks for. If they do not fit, a warning and the defaults."""
    written = view.value(setting.key)
    if written is not None:
        try:
            return setting.read(written)
        except InputError as error:
            view.reject(setting.key, f"{error} The fitted ones are used.")
    return setting.default


def sliders(
    view: View,
    setting: WeightsSetting,
    values: Sequence[float],
    *,
    columns: int = 1,
    changes: controls.Translate = None,
) -> None:
    """Draw the sliders at `values`. `changes` gets the new weights as text, or None if default."""
    keys = [f"weight.{signal.key}" for signal in setting.weights]

    def moved(_: float) -> Changes:
        weights = tuple(st.session_state[key] for key in keys)
        written = None if weights == setting.default else setting.write(weights)
        return changes(written) if changes else {setting.key: written}

    st.caption(setting.title)
    slots = st.columns(columns)
    for place, signal in enumerate(setting.weights):
        value = float(values[place])
        top = max(2.0, 3.0 * round(signal.default), value)
        bound = view.bind(setting.key, value, key=keys[place], changes=moved, renew=False)
        slots[place % columns].slider(
            signal.title, 0.0, top, step=0.01, help=signal.meaning, **bound
        )
