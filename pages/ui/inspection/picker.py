"""Choosing a recorded run. The address holds it as `subject`, `set` and `run`."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core import subjects
from core.inspection import catalogue
from core.inspection.cases import Cases
from core.inspection.catalogue import RunKey

from .. import datasets, text
from .. import old_address as address


def pick_set(resets: Sequence[str] = ()) -> list[RunKey]:
    """Draw the choice of subject and set, and return that set's runs.

    Call it inside a horizontal container. A change drops `run` and the parameters in `resets`.
    """
    subject = segments("Subject", subjects.titles(), "subject", ("set", "run", *resets))
    keys = catalogue.runs(subject)
    if not keys:
        st.info("This subject has no recorded run yet.")
        st.stop()
    ready = {key.dataset: catalogue.is_ready(subject, key.dataset) for key in keys}

    def describe(name: str) -> str:
        return catalogue.set_title(subject, name) + ("" if ready[name] else " (to download)")

    first = max(ready, key=ready.__getitem__)
    if first != keys[0].dataset and "set" not in st.query_params:
        address.put(set=first)  # on another machine, the default may be another
    chosen = address.select(
        "Set", list(ready), describe, name="set", default=first, resets=("run", *resets), width=300
    )
    return [key for key in keys if key.dataset == chosen]


def pick_run(
    keys: Sequence[RunKey],
    label: str = "Model",
    *,
    name: str = "run",
    default: RunKey | None = None,
    resets: Sequence[str] = (),
) -> RunKey:
    by_model = {key.model: key for key in keys}
    first = (default or keys[0]).model
    model = address.select(
        label, list(by_model), name=name, default=first, resets=resets, width=200
    )
    return by_model[model]


def open_run(key: RunKey) -> Cases:
    """The run's cases. If its text is not downloaded, the page ends with the button for that."""
    needed = catalogue.download(key.subject, key.dataset)
    purpose = "The runs are shipped, but without the set's text."
    if needed and not datasets.offer_download(needed, purpose):
        st.stop()
    with text.stop_on_error(), st.spinner("Reading the run…"):
        return catalogue.load(key)


def credit(key: RunKey) -> None:
    """A caption that says whose text is shown."""
    if line := catalogue.credit(key.subject, key.dataset):
        st.caption(text.literal(line))


def segments(
    label: str,
    titles: Mapping[str, str],
    name: str,
    resets: Sequence[str] = (),
    *,
    default: str | None = None,
    labelled: bool = True,
) -> str:
    """A segmented control whose choice, a key of `titles`, is the parameter `name`."""
    value = address.get(name, list(titles), default)
    key = f"{name}.{value}.{hash(tuple(titles.values()))}"
    st.segmented_control(
        label,
        list(titles),
        default=value,
        format_func=titles.__getitem__,
        required=True,
        key=key,
        on_change=lambda: address.put(**{**dict.fromkeys(resets), name: st.session_state[key]}),
        label_visibility="visible" if labelled else "collapsed",
    )
    return value
