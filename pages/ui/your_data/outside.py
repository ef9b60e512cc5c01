"""The tab for an outside model: bring its predictions on a set, and keep them as a run."""

from functools import cache
from pathlib import Path

import streamlit as st

from core import subjects
from core.data.files import Upload
from core.inspection import catalogue, outside
from core.inspection.catalogue import RunKey

from .. import controls, datasets, navigation, text
from ..inspection import imported_runs
from .views import YourDataView

_SAMPLE_SET = ("stories", "examples")


def draw(view: YourDataView) -> None:
    """Choose the set that the model answered, then bring what it said."""
    st.subheader("1. Which set did your model answer?", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        subject = controls.segments(view, "task", "Subject", subjects.titles())
        titles = {name: catalogue.set_title(subject, name) for name in catalogue.sets(subject)}
        if not titles:
            st.info("This subject has no set yet.")
            return
        dataset = controls.select(view, "set", "Set", titles, width=300)
    st.caption("For a set of your own, first bring it on its subject's tab.")

    st.subheader("2. Bring what it said", anchor=False)
    needed = catalogue.download(subject, dataset)
    if needed and not datasets.offer_download(
        needed, "Predictions are marked against its answers."
    ):
        return
    kept = RunKey(subject, dataset, view.run or "")
    if kept in catalogue.runs(subject):
        _kept(view, kept)
        return
    sample = _sample() if (subject, dataset) == _SAMPLE_SET else None
    name = imported_runs.form(subject, dataset, "Keep it as a run", sample)
    if name:
        view.update(run=name)
        st.rerun()


def _kept(view: YourDataView, key: RunKey) -> None:
    """Where to go on with a run that has just been kept."""
    title = text.literal(catalogue.set_title(key.subject, key.dataset))
    st.success(
        f"The run **{text.literal(key.model)}** is kept, on the set **{title}**.",
        icon=":material/check:",
    )
    where = {"subject": key.subject, "set": key.dataset, "run": key.model}
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link("errors", "Inspect its errors", **where)
        navigation.link("compare", "Compare it with another model", **where)
        controls.button(view, "Bring another", {"run": None}, icon=":material/add:")


@cache
def _sample() -> Upload:
    return Upload("sample.csv", Path(outside.__file__).with_name("sample.csv").read_bytes())
