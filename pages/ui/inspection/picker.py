"""Choosing a recorded run. The address holds it as `subject`, `set` and `run`."""

from collections.abc import Sequence

import streamlit as st

from core import model_names, subjects
from core.inspection import catalogue
from core.inspection.cases import Cases
from core.inspection.catalogue import RunKey

from .. import controls, datasets, text
from ..address import Changes
from .views import RunView


def pick_set(view: RunView) -> list[RunKey]:
    """Draw the choice of subject and set, side by side, and return that set's runs."""
    subject = controls.segments(view, "subject", "Subject", subjects.titles())
    keys = catalogue.runs(subject)
    if not keys:
        st.info("This subject has no recorded run yet.")
        st.stop()
    names = dict.fromkeys(key.dataset for key in keys)
    ready = {name: catalogue.is_ready(subject, name) for name in names}
    titles = {
        name: catalogue.set_title(subject, name) + ("" if is_ready else " (to download)")
        for name, is_ready in ready.items()
    }
    first = max(ready, key=ready.__getitem__)
    if first != keys[0].dataset and view.set is None:
        view.pin(set=first)  # on another machine, the default may be another
    chosen = controls.select(view, "set", "Set", titles, first, width=270)
    return [key for key in keys if key.dataset == chosen]


def pick_run(
    view: RunView,
    name: str,
    label: str,
    keys: Sequence[RunKey],
    default: RunKey | None = None,
    *,
    also: Changes | None = None,
) -> RunKey:
    """The run in the field `name`. Choosing another makes the changes `also` too."""
    by_model = {key.model: key for key in keys}
    model = controls.select(
        view,
        name,
        label,
        {model: model_names.with_key(key.subject, model) for model, key in by_model.items()},
        (default or keys[0]).model,
        changes=lambda new: {name: new, **(also or {})},
        width=270,
    )
    return by_model[model]


def open_run(key: RunKey) -> Cases:
    """The run's cases. If its text is not downloaded, the page ends with the button for that."""
    needed = catalogue.download(key.subject, key.dataset)
    purpose = "The app has the models' answers. To read the questions, you need the set itself."
    if needed and not datasets.offer_download(needed, purpose):
        st.stop()
    with text.stop_on_error(), st.spinner("Reading the run…"):
        return catalogue.load(key)
