"""Bringing in a run that was made elsewhere, and what is said of such a run afterwards."""

from dataclasses import replace

import streamlit as st

from core import subjects
from core.data.exports import for_download
from core.data.files import Upload
from core.errors import ShowWorkError
from core.inspection import catalogue, export_run, predictions
from core.inspection.catalogue import RunKey
from core.inspection.outside import layout
from core.inspection.outside.lists import SCORE_HEADINGS
from core.inspection.outside.readers import CandidateReader
from core.storage import store, workspace
from core.storage.names import ArtefactGroup
from core.storage.runs import Run

from .. import text
from ..progress import progress_bar
from ..your_data import uploads
from ..your_data.uploads import Column
from .views import RunView

_LOADS = "outside.loads"


def form(subject: str, dataset: str, button: str, sample: Upload | None = None) -> str | None:
    """The file box, its settings and its report. Returns the run's name when it has just been kept.

    The set must be on this machine. `sample` stands in until there is a file.
    """
    reader = subjects.get(subject).candidate_reader(dataset)
    _instructions(subject, dataset, reader)
    # The file stays in its box when the person sees that they must choose another set.
    box = f"outside.{subject}.{st.session_state.get(_LOADS, 0)}"
    key = f"{box}.{dataset}"
    file = uploads.file_box("Predictions", key=box, sample=sample, help=uploads.TABLES)
    if file is None:
        return None
    columns, extras = _columns(reader)
    table = uploads.choose_columns(file, columns, key=key, extras=extras)
    if table is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        only_listed = st.checkbox(
            "Leave out the cases that the file lacks",
            help="Otherwise they count as wrong.",
            value=file is sample,
            key=f"{key}.{uploads.digest(file)}.only_listed",
        )
        rule = _settings(reader, key)

    def mark() -> predictions.ImportedRun:
        unnamed = RunKey(subject, dataset, "")
        with progress_bar() as progress:
            return predictions.mark(
                table, unnamed, only_listed=only_listed, rule=rule, progress=progress
            )

    try:
        the_set = subjects.get(subject).sets.identity(dataset)
        asked = (table.token, the_set, only_listed, *rule.items())
        imported = uploads.remembered([file], asked, mark)
        _report(imported)
        group = ArtefactGroup(f"runs/{subject}/{dataset}")
        suggested = uploads.suggested_name(file, group)
        name = uploads.name_box("Call this run", group, suggested, key=key)
        if st.button(button, type="primary", disabled=name is None) and name:
            predictions.keep(replace(imported.run, model=name), replace=True)  # the box has asked
            st.session_state[_LOADS] = st.session_state.get(_LOADS, 0) + 1
            return name
    except ShowWorkError as error:
        text.show_error(error)
    return None


def expander_key() -> str:
    """A new one after each load, so that the expander closes."""
    return f"outside.{st.session_state.get(_LOADS, 0)}"


def remarks(view: RunView, run: Run) -> None:
    """For a run made elsewhere: its file, what was wrong with that, and a way to delete it."""
    if not predictions.is_imported(run):
        return
    settings = run.manifest.settings
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        lines = [f"{run.model} was made elsewhere: {settings['imported']}", *settings["messages"]]
        st.caption("  \n".join(map(text.literal, lines)))
        asking = st.popover("Delete this run", icon=":material/delete:", key=f"ask.{run.model}")
        asking.markdown(f"The run **{text.literal(run.model)}** will be gone for good.")
        if asking.button("Delete it", key=f"remove.{run.model}", type="primary"):
            with text.stop_on_error():
                store.remove(RunKey(run.subject, run.dataset, run.model).name)
            fields = [name for name in ("run", "against") if vars(view).get(name) == run.model]
            view.update(**dict.fromkeys(fields))
            st.rerun()


def _instructions(subject: str, dataset: str, reader: CandidateReader | None) -> None:
    """What a file may hold, and two files to start from."""
    kinds = [f"**Final answers**, in a column `prediction`: {_answer_form(subject)}."]
    if reader:
        kinds.append(
            f"**Its {reader.noun}s**, in a column `{reader.noun}`: {text.literal(reader.forms)}. "
            "For a ranked list (an *n-best list*), give each its own row, with `rank` or `score`."
        )
    kinds.append(
        "**Its whole reply in words**, in a column `output`. The answer is what follows `####`, "
        "or is in `\\boxed{}`, or else the last number."
    )
    st.markdown(
        "Bring a table with each case's `id`, and one or more of these:\n\n"
        + "".join(f"- {kind}\n" for kind in kinds)
        + "\nAny other column, such as `prompt`, becomes a way to slice the cases.",
        width=820,
    )
    with st.container(horizontal=True):
        st.download_button(
            "Template with this set's ids and questions",
            workspace.bound(lambda: for_download(predictions.template(subject, dataset))),
            f"{dataset}-predictions.csv",
            on_click="ignore",
            icon=":material/download:",
        )
        ours = catalogue.shipped_model_run(subject, dataset)
        if reader and ours:
            st.download_button(
                f"An example: our {reader.noun}s on this set",
                workspace.bound(lambda: for_download(export_run(subject, dataset, ours.model))),
                f"{dataset}-{ours.model}-beams.csv",
                on_click="ignore",
                icon=":material/download:",
            )


def _answer_form(subject: str) -> str:
    return text.literal(subjects.get(subject).prediction_format)


def _columns(reader: CandidateReader | None) -> tuple[list[Column], list[Column]]:
    """The columns that are always asked about, and those that only a wider file is asked about."""

    def one_of(headings: tuple[str, ...], label: str) -> Column:
        return Column(headings[0], label, required=False, is_answer=True, other_names=headings[1:])

    columns = [Column("id", "ID"), one_of(layout.PREDICTION_HEADINGS, "Final answer")]
    extras = []
    if reader:
        columns.append(one_of(layout.CANDIDATE_HEADINGS, reader.noun.capitalize()))
        extras.append(Column("rank", "Rank", False, "The lowest is best."))
        score, *others = SCORE_HEADINGS
        extras.append(
            Column(score, "Score", False, "The highest is best.", other_names=tuple(others))
        )
    columns.append(one_of(layout.OUTPUT_HEADINGS, "Reply in words"))
    extras.append(Column("confidence", "Confidence", False, "From 0 to 1."))
    return columns, extras


def _settings(reader: CandidateReader | None, key: str) -> dict[str, str]:
    """The settings of the import that the person has chosen. The file may give the others."""
    if not (reader and reader.settings):
        return {}
    chosen = {}
    with st.popover(f"How {reader.noun}s are read", icon=":material/tune:"):
        for setting in reader.settings:
            value = st.selectbox(
                setting.title,
                list(setting.choices),
                index=None,
                format_func=setting.choices.__getitem__,
                placeholder=f"{setting.default}, unless the file has another",
                key=f"{key}.{setting.key}",
            )
            if value is not None:
                chosen[setting.key] = value
    return chosen


def _report(imported: predictions.ImportedRun) -> None:
    if imported.messages:
        lines = "\n".join(f"- {text.literal(message)}" for message in imported.messages)
        st.warning(lines, icon=":material/warning:")
    score = imported.accuracy
    title = text.literal(catalogue.set_title(imported.run.subject, imported.run.dataset))
    st.markdown(f"**{score.right:,} of {score.total:,}** are right, on the set **{title}**.")
