"""Loading a run that was made elsewhere."""

from dataclasses import replace

import streamlit as st

from core import subjects
from core.data.exports import for_download
from core.errors import ShowWorkError
from core.inspection import catalogue, predictions
from core.inspection.catalogue import RunKey
from core.storage import store, workspace
from core.storage.names import ArtefactGroup
from core.storage.runs import Run, save_run

from .. import text
from ..your_data import uploads
from .views import CompareView

_COLUMNS = (
    uploads.Column("id", "ID"),
    uploads.Column("prediction", "Prediction"),
    uploads.Column("confidence", "Confidence", required=False),
)
_LOADS = "outside.loads"


def load(view: CompareView, beside: RunKey) -> None:
    """The template, the file box and its report. What is kept is compared with `beside`."""
    subject, dataset = beside.subject, beside.dataset
    if not catalogue.is_ready(subject, dataset):
        st.markdown(
            "Predictions are marked against the set's answers, so download it first, below."
        )
        return
    expected = subjects.get(subject).prediction_format
    st.markdown(
        f"Bring a table with an `id` and a `prediction` ({expected}) for each case of this "
        "set, and a `confidence` from 0 to 1 if you have one. It is marked here."
    )
    st.download_button(
        "Template with this set's ids and questions",
        workspace.bound(lambda: for_download(predictions.template(subject, dataset))),
        f"{dataset}-predictions.csv",
        on_click="ignore",
        icon=":material/download:",
    )
    key = f"outside.{subject}.{dataset}.{st.session_state.get(_LOADS, 0)}"
    file = uploads.file_box("Predictions", key=key, help=uploads.TABLES)
    if file is None:
        return
    table = uploads.choose_columns(file, _COLUMNS, key=key)
    if table is None:
        return
    only_listed = st.checkbox(
        "Leave out the cases that the file lacks, and do not count them wrong"
    )
    try:
        imported = predictions.mark(table, beside, only_listed=only_listed)
        for message in imported.messages:
            st.warning(text.literal(message), icon=":material/warning:")
        score = imported.run.accuracy
        st.markdown(f"**{score.right:,} of {score.total:,}** are right.")
        group = ArtefactGroup(f"runs/{subject}/{dataset}")
        name = uploads.name_box(
            "Call this run", group, uploads.suggested_name(file, group), key=key
        )
        if st.button("Keep and compare", type="primary", disabled=name is None) and name:
            save_run(replace(imported.run, model=name))
            other = beside.model if beside.model != name else None
            view.update(run=other, against=name, show=None, case=None, slice=None)
            st.session_state[_LOADS] = st.session_state.get(_LOADS, 0) + 1
            st.rerun()
    except ShowWorkError as error:
        text.show_error(error)


def expander_key() -> str:
    """A new one after each load, so that the expander closes."""
    return f"outside.{st.session_state.get(_LOADS, 0)}"


def remarks(view: CompareView, run: Run) -> None:
    """For a run made elsewhere: its file, what was wrong with that, and a way to remove it."""
    if not predictions.is_imported(run):
        return
    settings = run.manifest.settings

    def remove() -> None:
        with text.stop_on_error():
            store.remove(RunKey(run.subject, run.dataset, run.model).name)
        view.update(**{name: None for name in ("run", "against") if view.value(name) == run.model})

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        lines = [f"{run.model} was made elsewhere: {settings['imported']}", *settings["messages"]]
        st.caption("  \n".join(map(text.literal, lines)))
        if st.button("Remove", key=f"remove.{run.model}", icon=":material/delete:"):
            remove()
            st.rerun()
